package io.icelift.lake;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.store.Drivers;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;

/**
 * Shows a driver to Iceberg's JDBC catalog. It asks {@link DriverManager}, which hides drivers that
 * came from another class loader, such as that of the {@code jars} setting.
 */
final class CatalogDriver implements Driver {
  private final Driver driver;

  private CatalogDriver(Driver driver) {
    this.driver = driver;
  }

  static synchronized void register(String url, ClassLoader loader) {
    try {
      Driver driver = Drivers.forUrl(url, loader);
      if (DriverManager.drivers().noneMatch(known -> known.getClass() == driver.getClass())) {
        DriverManager.registerDriver(new CatalogDriver(driver));
      }
    } catch (SQLException e) {
      throw new IceliftException(
          Fault.EXTERNAL, "Cannot use the driver for " + url + ": " + e.getMessage());
    }
  }

  @Override
  public Connection connect(String url, Properties info) throws SQLException {
    return driver.connect(url, info);
  }

  @Override
  public boolean acceptsURL(String url) throws SQLException {
    return driver.acceptsURL(url);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) throws SQLException {
    return driver.getPropertyInfo(url, info);
  }

  @Override
  public int getMajorVersion() {
    return driver.getMajorVersion();
  }

  @Override
  public int getMinorVersion() {
    return driver.getMinorVersion();
  }

  @Override
  public boolean jdbcCompliant() {
    return driver.jdbcCompliant();
  }

  @Override
  public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
    return driver.getParentLogger();
  }
}
