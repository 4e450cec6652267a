package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.Fault;
import io.icelift.load.Columns;
import io.icelift.processors.CreateTableProcessor;
import io.icelift.testkit.Server;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CreateTableTest extends AgingTestBase {
  private static final String DDL =
      """
      CREATE NAMESPACE %1$s COMMENT 'raw data';
      CREATE TABLE %1$s.t (
        id BIGINT NOT NULL COMMENT 'the key', name VARCHAR(20), tags ARRAY<STRUCT<a: INT>>,
        ts TIMESTAMP, amount DECIMAL(12, 2))
      USING iceberg COMMENT 'orders' PARTITIONED BY (days(ts), bucket(4, id))
      TBLPROPERTIES ('format-version' = '2', 'write.delete.mode' = 'merge-on-read');
      USE %1$s;
      ALTER TABLE t WRITE ORDERED BY id""";

  private Job create;
  private String namespace;

  @BeforeEach
  void nameTheTable() {
    source = Server.H2.newDatabase();
    create = new Job(source, "t").processedBy(new CreateTableProcessor());
    namespace = "iceberg." + source.name();
  }

  @Test
  void aSecondRunChangesNothingAndFindsNoDifference() {
    create.sql(DDL.formatted(namespace));
    assertThat(create.process().notes()).containsExactly("Created " + create.target() + ".");
    insert(create, "1, 'a', NULL, NULL, 1");
    assertThat(create.process().notes()).isEmpty();
    assertThat(create.rows("id")).containsExactly("1");
    assertThat(create.table().sortOrder().isSorted()).isTrue();
  }

  @Test
  void aTableThatDiffersIsLeftAloneAndDescribed() {
    create
        .sql("CREATE TABLE IF NOT EXISTS " + create.target() + " (id INT, extra STRING)")
        .process();
    create.sql(
        "create table if not exists "
            + create.target()
            + " (id BIGINT, ts DATE) PARTITIONED BY (ts) TBLPROPERTIES (a = 'b')");
    assertThat(create.process().notes())
        .singleElement()
        .asString()
        .contains(
            "left as it is",
            "id from int to long",
            "Add column ts",
            "Drop column extra",
            "Partition by",
            "Set a to b");
    assertThat(Columns.names(create.table().schema())).containsExactly("id", "extra");
  }

  @Test
  void aTableFromAQueryIsFilledOnce() {
    create
        .sql("CREATE TABLE " + create.target() + " AS SELECT ${n} AS id")
        .parameter("n", "1")
        .process();
    assertThat(create.parameter("n", "2").process().notes()).isEmpty();
    assertThat(create.rows("id")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP TABLE %s",
        "CREATE OR REPLACE TABLE %s (id INT)",
        "ALTER TABLE %s DROP COLUMN id"
      })
  void aStatementThatCouldLoseRowsIsRefusedBeforeAnyRuns(String statement) {
    create.sql(
        ("CREATE TABLE %1$s (id INT); " + statement.replace("%s", "%1$s"))
            .formatted(create.target()));
    assertFails(Fault.CONFIG, create::process).hasMessageContaining("General processor");
    assertThat(TestLake.CATALOG.tableExists(TableIdentifier.of(source.name(), "t"))).isFalse();
  }

  @Test
  void aDeclaredTableIsCreatedAndThenKeptToItsYaml() {
    String yaml =
        """
        # The shop's orders
        table_name: %s.t
        schema:
          columns:
            - {name: id, type: long, nullable: false}
        """
            .formatted(source.name());
    assertThat(create.sql(yaml).process().notes())
        .singleElement()
        .asString()
        .contains("Create the table");
    insert(create, "1");
    assertThat(create.process().notes()).isEmpty();

    create
        .sql(yaml + "    - {name: paid, type: boolean, nullable: false, default: true}")
        .process();
    assertThat(create.rows("id, paid")).containsExactly("1|true");

    assertFails(
            Fault.CONFIG, create.sql(yaml.replace(".t\n", ".other\n") + "---\n" + yaml)::process)
        .hasMessageContainingAll("No table was changed", "Drop column paid");
    assertThat(TestLake.sql("SHOW TABLES IN " + namespace)).hasSize(1);
  }
}
