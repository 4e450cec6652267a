package io.icelift.cli.demo;

import io.icelift.cli.output.Table;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.Settings;
import io.icelift.store.Drivers;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;

/** A small shop in H2, and the config rows that load it. */
public final class SampleShop {
  /** The demo's main task, datasource and namespace. */
  public static final String NAME = "icelift_demo";

  private final String shopUrl;
  private final String configUrl;

  /** Both databases live in the directory of the embedded default. */
  public SampleShop(Path directory) {
    this.configUrl = Settings.embedded(directory).configDb().url();
    this.shopUrl =
        "jdbc:h2:file:%s;DATABASE_TO_LOWER=TRUE;TRACE_LEVEL_FILE=0"
            .formatted(directory.toAbsolutePath().resolve("demo_shop"));
  }

  /** Makes the shop and its config rows anew. */
  public void create() {
    runScript(shopUrl, "shop.sql");
    runScript(configUrl, "config.sql");
  }

  /** Refunds three orders, and adds two. */
  public void change() {
    runScript(shopUrl, "change.sql");
  }

  /** The rows of {@code t_etl_v2_sub}, with their SQL below. */
  public String configRows() {
    Table table = Table.of("sub_code", "source_table", "target_table", "incr_field", "custom_sql");
    StringBuilder queries = new StringBuilder();
    try (Connection connection = connect(configUrl);
        PreparedStatement statement =
            connection.prepareStatement(
                """
                SELECT sub_code, source_table, target_table, incr_field, custom_sql
                FROM t_etl_v2_sub WHERE main_code = ? ORDER BY custom_sql NULLS FIRST, sub_code""")) {
      statement.setString(1, NAME);
      ResultSet rows = statement.executeQuery();
      while (rows.next()) {
        String sql = rows.getString(5);
        table.add(
            rows.getString(1),
            rows.getString(2),
            rows.getString(3),
            rows.getString(4),
            sql == null ? null : "(below)");
        if (sql != null) {
          queries.append("\n\n").append(sql.indent(4).stripTrailing());
        }
      }
    } catch (SQLException e) {
      throw failure(e);
    }
    return table.toString() + queries;
  }

  private void runScript(String url, String name) {
    try (Connection connection = connect(url);
        PreparedStatement variable = connection.prepareStatement("SET @shop_url = ?");
        Statement script = connection.createStatement()) {
      variable.setString(1, shopUrl);
      variable.execute();
      script.execute("RUNSCRIPT FROM 'classpath:/io/icelift/cli/demo/" + name + "'");
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private static Connection connect(String url) throws SQLException {
    Properties login = new Properties();
    login.setProperty("user", "sa");
    return Drivers.forUrl(url, SampleShop.class.getClassLoader()).connect(url, login);
  }

  private static IceliftException failure(SQLException cause) {
    return new IceliftException(
        Fault.EXTERNAL,
        "Cannot set up the demo ("
            + cause.getMessage()
            + "). Run one demo at a time, in a directory that you may write to.",
        cause);
  }
}
