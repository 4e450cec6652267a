package io.icelift.jdbc.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

/** Without these, a new driver version could cost a quarter of the speed unnoticed. */
class RawCellsTest {
  @Test
  void findsTheCellsOfAStreamedRowButNotOfABufferedOne() throws SQLException {
    try (ScratchDatabase database = Server.MYSQL.newDatabase();
        Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      try (ResultSet buffered = statement.executeQuery("SELECT 1")) {
        assertThat(buffered.next()).isTrue();
        assertThat(RawCells.of(buffered, 1).advance()).isFalse();
      }
      statement.setFetchSize(Integer.MIN_VALUE);
      try (ResultSet streamed =
          statement.executeQuery("SELECT NULL, REPEAT('x', 300), '', 'end'")) {
        RawCells cells = RawCells.of(streamed, 4);
        assertThat(streamed.next()).isTrue();
        assertThat(cells.advance()).isTrue();
        assertThat(cells.length(0)).isNegative();
        assertThat(cells.length(1)).isEqualTo(300);
        assertThat(cells.length(2)).isZero();
        assertThat(new String(cells.bytes(), cells.start(3), cells.length(3), UTF_8))
            .isEqualTo("end");
      }
    }
  }
}
