package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.load.SessionResults;
import io.icelift.maintain.MaintenanceResult.Action;
import io.icelift.testkit.Server;
import org.junit.jupiter.api.Test;

class UpkeepTest extends AgingTestBase {
  private Job ordersWith(int rows) {
    Job load = table(Server.H2, "orders", "id INT PRIMARY KEY, night INT").incr("night");
    source.execute("INSERT INTO orders SELECT \"X\", 0 FROM SYSTEM_RANGE(1, " + rows + ")");
    load.run();
    return load;
  }

  private SessionResults night(Job load, int night, String changed) {
    source.execute("UPDATE orders SET night = " + night + " WHERE " + changed);
    return load.process();
  }

  @Test
  void nightlyUpsertsLeaveFewFilesAndLittleMetadata() {
    Job load =
        ordersWith(500).option("table_properties", "{history.expire.max-snapshot-age-ms: 1}");
    for (int night = 1; night <= 65; night++) {
      night(load, night, "id BETWEEN " + 3 * night + " AND " + (3 * night + 5));
      assertThat(total(load, "data-files")).isLessThan(10);
      assertThat(total(load, "delete-files")).isLessThan(10);
    }
    assertEqualsSource(load, "orders", "id, night");
    assertThat(filesIn(folderOf(load)))
        .filteredOn(file -> file.toString().endsWith(".metadata.json"))
        .hasSize(21);
    assertThat(load.table().snapshots()).hasSizeBetween(50, 60);
    assertThat(load.strayFiles()).isEmpty();
    assertThat(load.run().rowsWritten()).isZero();
  }

  @Test
  void aFileIsRewrittenOnceManyOfItsRowsAreDeleted() {
    Job load = ordersWith(4000);
    assertThat(night(load, 1, "id <= 1100").maintenance().results()).isEmpty();
    assertThat(resultOf(Action.COMPACT, night(load, 2, "id BETWEEN 1101 AND 1300")).rows())
        .isEqualTo(2700);
    assertThat(total(load, "delete-files")).isZero();
    assertEqualsSource(load, "orders", "id, night");
  }

  @Test
  void neitherALoadWithoutUpkeepNorOneThatChangesNothingCompacts() {
    Job load = ordersWith(4000);
    assertThat(night(load.option("upkeep", "false"), 1, "id <= 2000").maintenance().results())
        .isEmpty();
    assertThat(load.option("upkeep", "true").process().maintenance().results()).isEmpty();
    assertThat(total(load, "delete-files")).isEqualTo(1);
  }

  @Test
  void upkeepLeavesASharedTableAloneIfItWouldMixItsWritersRows() {
    Job first = table(Server.H2, "a", "n INT").incr("n").into("both");
    Job second = table(Server.H2, "b", "n INT").incr("n").into("both").beside(first);
    source.execute("INSERT INTO b VALUES (1)");
    second.option("table_properties", "{format-version: 3}").run();
    for (int n = 1; n <= 10; n++) {
      source.execute("INSERT INTO a VALUES (" + n + ")");
      first.run();
    }
    assertThat(total(first, "data-files")).isEqualTo(11);
  }

  @Test
  void aLoadStandsIfItsUpkeepFails() {
    Job load = ordersWith(4000);
    FaultyCatalog.NEXT_COMMIT.set(
        commit -> {
          commit.run();
          FaultyCatalog.FILES_UNTIL_FAILURE.set(0);
        });
    assertThat(night(load, 1, "id <= 2000").notes())
        .singleElement()
        .asString()
        .contains("left to the next load", "No space left");
    assertEqualsSource(load, "orders", "id, night");
    assertThat(load.strayFiles()).isEmpty();
  }

  @Test
  void compactionKeepsTheRowsOfTwoAppendsApart() {
    Job first = table(Server.H2, "a", "n INT").incr("n").into("both");
    Job second = table(Server.H2, "b", "n INT").incr("n").into("both").beside(first);
    for (int n = 1; n <= 3; n++) {
      source.execute("INSERT INTO a VALUES (" + n + ")");
      first.run();
      source.execute("INSERT INTO b VALUES (" + n + ")");
      second.run();
    }
    assertThat(resultOf(Action.COMPACT, first.aging().process()).filesWritten()).isEqualTo(2);
    source.execute("INSERT INTO a VALUES (3)");
    first.run();
    second.run();
    assertThat(first.rows("n")).containsExactlyInAnyOrder("1", "1", "2", "2", "3", "3", "3");
  }

  @Test
  void agingDoesNotMixTheRowsOfTwoAppendsEither() {
    Job first = table(Server.H2, "a", "n INT").incr("n").into("both");
    Job second = table(Server.H2, "b", "n INT").incr("n").into("both").beside(first);
    source.execute("INSERT INTO b VALUES (3), (3)");
    second.option("table_properties", "{format-version: 3}").run();
    for (int n = 1; n <= 3; n++) {
      source.execute("INSERT INTO a VALUES (" + n + ")");
      first.run();
    }
    String note = resultOf(Action.COMPACT, first.aging().process()).note();
    source.execute("INSERT INTO a VALUES (3)");
    first.run();
    assertThat(first.rows("n")).containsExactlyInAnyOrder("1", "2", "3", "3", "3", "3");
    assertThat(note).contains("several sub-tasks");
  }
}
