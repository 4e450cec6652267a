package io.icelift.authoring.files;

import static io.icelift.authoring.Desk.SIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.authoring.Desk;
import io.icelift.authoring.EditResult;
import io.icelift.authoring.Finding;
import io.icelift.config.ConfigTable;
import io.icelift.store.EditConflict;
import io.icelift.testkit.Server;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConfigImportTest {
  private static final String[] ROWS = {
    "INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, password) VALUES ('crm', 'jdbc:mysql://h/a?password=hunter2', 'hunter2')",
    "INSERT INTO t_etl_v2_main (main_code, source_db, description, concurrency) VALUES ('ods', 'crm', '=客户 ', NULL)",
    """
    INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, custom_sql, incr_field) VALUES
      ('ods', '007', 'a', 'iceberg.ods.a', '-- why\r\ntoken=5', ''), ('ods', 'b', 'b', 'iceberg.ods.b', NULL, 't')"""
  };

  @Test
  void anExportChangesNothingWhereItCameFromAndRebuildsTheRowsElsewhere() {
    try (Desk desk = new Desk(Server.MYSQL, ROWS);
        Desk empty = new Desk(Server.H2)) {
      for (Format format : Format.values()) {
        ConfigFile file = export(desk, format);
        EditResult result = apply(desk, file, true, null);
        assertThat(result)
            .as(file.name())
            .isEqualTo(new EditResult(false, List.of(), List.of(), List.of(), Map.of()));
      }

      ConfigFile yaml = export(desk, Format.YAML);
      String text = new String(yaml.content(), UTF_8);
      assertThat(text).doesNotContain("hunter2");
      assertThat(apply(empty, yaml, false, null).errors())
          .extracting(Finding::column)
          .containsExactly("jdbc_url", "password");
      assertThat(empty.dump()).isEmpty();
      apply(empty, file("a.yaml", text.replace("***", "hunter2")), false, null);
      assertThat(empty.dump()).isEqualTo(desk.dump());
    }
  }

  @Test
  void aSheetChangesOnlyItsOwnColumnsAndRowsAllOrNothing() {
    try (Desk desk = new Desk(Server.H2, ROWS)) {
      List<String> before = desk.dump();
      String csv =
          "main_code,sub_code,source_table,target_table,sort_order,task_status\nODS,b,b,iceberg.ods.b,5.00,FALSE\nods,c,c,iceberg.ods.c,,1.0\n";

      EditResult refused =
          apply(
              desk,
              file("a.csv", csv + "ods,d,d,ods.d,1.000,\nods,e,e,iceberg.ods.c,,\n"),
              false,
              null);
      assertThat(refused.errors())
          .extracting(it -> it.row() + " " + it.column())
          .containsExactlyInAnyOrder(
              "ods/d sort_order", "ods/d target_table", "ods/c target_table", "ods/e target_table");
      assertThat(refused.errors().get(0).message()).endsWith("(a.csv, row 4)");
      assertThatThrownBy(
              () -> apply(desk, file("a.csv", csv + "ods,7,a,iceberg.ods.z,,\n"), false, null))
          .hasMessageContaining("looks like 007");
      assertThatThrownBy(() -> apply(desk, file("a.csv", csv + "ods,C,,,,\n"), false, null))
          .hasMessageContaining("row 4: ods/C is also at a.csv, row 3");
      assertThatThrownBy(() -> apply(desk, file("a.csv", csv + "odz,a,,,,\n"), false, null))
          .hasMessageContaining("Did you mean 'ods'?");
      assertThatThrownBy(() -> apply(desk, file("a.csv", csv), false, 7L))
          .isInstanceOf(EditConflict.class);
      assertThat(desk.dump()).isEqualTo(before);

      assertThat(apply(desk, file("a.csv", csv), false, 1L).warnings())
          .singleElement()
          .asString()
          .contains("are kept: 007");
      String subs =
          "SELECT sub_code, main_code, incr_field, sort_order, task_status FROM t_etl_v2_sub ORDER BY 1";
      assertThat(desk.database.query(subs))
          .containsExactly("007|ods||0|1", "b|ods|t|5|0", "c|ods|NULL|0|1");

      ConfigFile pasted =
          file("a.csv", "main_code,sub_code,custom_sql,sort_order\nods,b,x\u00A0> 1,x\n");
      assertThat(apply(desk, pasted, false, null).warnings().toString()).contains("no-break space");

      apply(desk, file("mains.csv", "main_code,concurrency\nods,4\n"), true, null);
      apply(desk, file("a.csv", csv), true, null);
      assertThat(desk.versions("ods").subList(1, 4))
          .containsExactly(
              "2|analyst|b: task_status, sort_order; added c|Imported a.csv: because",
              "3|analyst|main task: concurrency|Imported mains.csv: because",
              "4|analyst|removed 007|Imported a.csv: because");
    }
  }

  @Test
  void anOldExportDoesNotTakeBackLaterEditsUnasked() {
    try (Desk desk = new Desk(Server.H2, ROWS)) {
      ConfigFile yaml = export(desk, Format.YAML);
      List<ConfigFile> old = Stream.of(Format.values()).map(it -> export(desk, it)).toList();
      desk.database.execute(
          "UPDATE t_etl_v2_sub SET options = '{mask: {phone: redact}}' WHERE sub_code = 'b'",
          "DELETE FROM t_etl_v2_sub WHERE sub_code = '007'",
          "UPDATE t_etl_v2_datasource SET max_connections = 2");
      List<String> edited = desk.dump();

      for (ConfigFile file : old) {
        assertThat(apply(desk, file, false, null).errors().toString())
            .contains(
                "ods/b: this takes back the edit of options that followed version 1",
                "ods/007: this row was deleted after version 1");
      }
      assertThat(apply(desk, yaml, false, null).errors())
          .extracting(Finding::row)
          .contains("datasource crm");
      assertThat(desk.dump()).isEqualTo(edited);

      ConfigImport.Request meant =
          new ConfigImport.Request(List.of(yaml), null, null, null, true, false, true, null);
      assertThat(new ConfigImport(desk.store, desk.editor).apply(meant, SIGNED).saved()).isTrue();
      assertThat(export(desk, Format.YAML).content()).isEqualTo(yaml.content());
    }
  }

  @Test
  void aScheduleThatCannotFireIsRefused() {
    try (Desk desk = new Desk(Server.H2, ROWS)) {
      String header = "main_code,schedule_cron\n";
      assertThat(apply(desk, file("a.csv", header + "ods,0 25 * * *"), false, null).errors())
          .extracting(Finding::column)
          .containsExactly("schedule_cron");
      assertThat(apply(desk, file("a.csv", header + "ods,0 2 * * *"), false, null).saved())
          .isTrue();
    }
  }

  private static ConfigFile export(Desk desk, Format format) {
    return new ConfigFile(
        "a." + format,
        new ConfigExport(desk.store)
            .export(new ConfigExport.Request(List.of("ODS"), format, true, ConfigTable.SUB, ','))
            .content());
  }

  private static ConfigFile file(String name, String text) {
    return new ConfigFile(name, text.getBytes(UTF_8));
  }

  private static EditResult apply(
      Desk desk, ConfigFile file, boolean prunes, Long expectedVersion) {
    return new ConfigImport(desk.store, desk.editor)
        .apply(
            new ConfigImport.Request(
                List.of(file), null, null, null, true, prunes, false, expectedVersion),
            SIGNED);
  }
}
