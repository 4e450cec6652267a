package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.spark.sql.TableFinder;
import io.icelift.sql.SqlScripts;
import java.util.Set;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.execution.SparkSqlParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableFinderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT * FROM ICEBERG.ods.orders                              | Did you mean 'iceberg'?
          INSERT INTO Iceberg.ods.t SELECT 1                            | Did you mean 'iceberg'?
          USE ICEBERG.ods                                               | Did you mean 'iceberg'?
          CALL ICEBERG.system.expire_snapshots('a.t')                   | Did you mean 'iceberg'?
          CREATE TABLE icebreg.a.t (id INT)                             | Did you mean 'iceberg'?
          CREATE TABLE tmp_x AS SELECT 1                                | in-memory catalog
          CREATE OR REPLACE TABLE a.t (id INT)                          | in-memory catalog
          CREATE TABLE t LIKE u                                         | in-memory catalog
          CREATE VIEW v AS SELECT 1                                     | in-memory catalog
          USE iceberg.a; USE spark_catalog; CREATE TABLE t AS SELECT 1  | in-memory catalog
          ALTER TABLE iceberg.a.t ADD PARTITION FIELD = =               | Cannot parse the SQL
          """)
  void refusesWhatWouldGoAstray(String script, String message) {
    assertThatThrownBy(() -> TestLake.ENGINE.tablesOf(SqlScripts.statements(script)))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            IceliftException.class, e -> assertThat(e.fault()).isEqualTo(Fault.CONFIG));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          USE iceberg.a; CREATE TABLE t AS SELECT 1      |                                 |         | [iceberg.a.t]
          SET CATALOG iceberg; CREATE TABLE a.t (id INT) |                                 |         | [iceberg.a.t]
          CREATE TEMPORARY VIEW v AS SELECT 1            |                                 |         | []
          CREATE TABLE t AS SELECT 1                     | spark.sql.catalogImplementation | hive    | []
          CREATE TABLE a.t AS SELECT 1                   | spark.sql.defaultCatalog        | iceberg | [iceberg.a.t]
          CREATE TABLE other.a.t AS SELECT 1             | spark.sql.catalog.other         | a.Class | []
          """)
  void acceptsWhatLastsOrIsMeantNotTo(String script, String property, String value, String writes)
      throws ParseException {
    Engine.TableUse use =
        TableFinder.find(
            new SparkSqlParser(),
            SqlScripts.statements(script),
            Set.of("iceberg"),
            key -> key.equals(property) ? value : "");
    assertThat(use.writes()).hasToString(writes);
  }
}
