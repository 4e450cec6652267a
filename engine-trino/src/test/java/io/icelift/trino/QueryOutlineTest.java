package io.icelift.trino;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.engine.QueryShape;
import io.icelift.engine.QueryShape.Influence;
import io.icelift.engine.Rows;
import io.icelift.lineage.Provenance;
import io.icelift.sql.FilledSql;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Value;
import io.icelift.sql.Variables;
import io.icelift.trino.sql.QueryOutline;
import io.icelift.trino.sql.Server;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryOutlineTest {
  private static final Schema SOURCE = columns("id ts name");

  private static Schema columns(String names) {
    List<NestedField> fields = new ArrayList<>();
    for (String name : names.split(" ")) {
      fields.add(NestedField.optional(fields.size() + 1, name, Types.StringType.get()));
    }
    return new Schema(fields);
  }

  private static QueryShape shape(String sql, String output) {
    FilledSql filled =
        new Variables(LocalDate.EPOCH, Map.of("p", "😀"))
            .with(Variables.SOURCE, new Value.Name(Rows.Query.SOURCE_VIEW))
            .fillAndLocate(sql, SqlSyntax.TRINO);
    return new QueryOutline(
            filled,
            columns(output),
            SOURCE,
            () -> new Server.Functions(Set.of("max", "rank"), Set.of("uuid")))
        .shape(Provenance.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT DISTINCT id FROM ${source}                                  | DISTINCT
          SELECT 1 + (MAX(id)) AS id FROM ${source}                          | an aggregate
          SELECT rank() OVER (ORDER BY ts) AS id FROM ${source}              | a window function
          SELECT id FROM ${source} GROUP BY id                               | an aggregate
          SELECT id FROM ${source} FETCH FIRST ROW ONLY                      | LIMIT
          SELECT id FROM ${source} s RIGHT JOIN a.b.c USING (id)             | RIGHT
          SELECT a.id FROM ${source} a, ${source} b                          | cannot follow
          SELECT id FROM a.b.c LEFT JOIN ${source} USING (id)                | cannot follow
          SELECT id FROM ${source} UNION SELECT 1                            | cannot follow
          WITH w AS (SELECT * FROM ${source} LIMIT 1) SELECT id FROM w       | cannot follow
          SELECT id FROM ${source} AS s (ts, id, name)                       | cannot follow
          SELECT id FROM ${source} WHERE id > (SELECT max(id) FROM ${source}) | cannot follow
          """)
  void whatMayCombineSourceRowsIsNamed(String sql, String what) {
    assertThat(shape(sql, "id").combinesSourceRows()).contains(what);
  }

  @Test
  void columnsAreFollowedToTheSourceOrToWhatElseTheyDependOn() {
    QueryShape shape =
        shape(
            """
            WITH o AS (SELECT max(x) AS x FROM a.b.c)
            SELECT s.id AS "Key", ts, upper(name) AS name, x, '${p}' AS p, uuid() AS u, extract(DAY FROM ts) AS d
            FROM ${source} s LEFT JOIN o ON x = s.id WHERE ts IS DISTINCT FROM ${biz_date}""",
            "Key ts name x p u d");
    assertThat(shape.combinesSourceRows()).isNull();
    assertThat(shape.passedThrough()).isEqualTo(Map.of("Key", "id", "ts", "ts"));
    assertThat(shape.influences())
        .containsEntry("name", Set.of())
        .containsEntry("x", Set.of(new Influence.OtherTable()))
        .containsEntry("p", Set.of(new Influence.Variable("p")))
        .containsEntry("u", Set.of(new Influence.Chance()));
    assertThat(shape.choosingVariables()).containsExactly("biz_date");
    assertThat(shape.leavesRowsOut()).isTrue();

    QueryShape plain = shape("SELECT *, extract(DAY FROM ts) AS d FROM ${source}", "id ts name d");
    assertThat(plain.passedThrough()).containsOnlyKeys("id", "ts", "name");
    assertThat(List.of(plain.leavesRowsOut(), plain.readsOtherTables())).containsOnly(false);
  }

  @Test
  void aClockInASubqueryMayReachEveryColumn() {
    assertThat(shape("SELECT t FROM (SELECT current_timestamp AS t)", "t").influences())
        .containsEntry("t", Set.of(new Influence.Chance()));
  }
}
