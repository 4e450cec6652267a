package io.icelift.store;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds JDBC drivers through a class loader: {@code DriverManager} does not see {@code --jars}. */
public final class Drivers {
  // Tried first, because asking every driver on Spark's class path loads them all.
  private static final Map<String, String> USUAL =
      Map.of(
          "jdbc:mysql:",
          "com.mysql.cj.jdbc.Driver",
          "jdbc:postgresql:",
          "org.postgresql.Driver",
          "jdbc:h2:",
          "org.h2.Driver");
  private static final Logger LOG = LoggerFactory.getLogger(Drivers.class);

  private Drivers() {}

  /**
   * The driver that accepts a URL. Loading it also registers it with {@code DriverManager}.
   *
   * @throws IceliftException of {@link Fault#CONFIG} if there is none
   */
  public static Driver forUrl(String url, ClassLoader loader) {
    for (Map.Entry<String, String> usual : USUAL.entrySet()) {
      if (url.startsWith(usual.getKey())) {
        try {
          return Class.forName(usual.getValue(), true, loader)
              .asSubclass(Driver.class)
              .getConstructor()
              .newInstance();
        } catch (ReflectiveOperationException e) {
          LOG.debug("No {}; asking the other drivers", usual.getValue(), e);
        }
      }
    }
    try {
      for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
        if (driver.acceptsURL(url)) {
          return driver;
        }
      }
    } catch (SQLException | ServiceConfigurationError | LinkageError e) {
      throw new IceliftException(
          Fault.CONFIG,
          "A JDBC driver on the class path cannot be loaded: " + e + ". Replace or remove its jar.",
          e);
    }
    throw new IceliftException(
        Fault.CONFIG,
        "No JDBC driver accepts "
            + url
            + ". Check the URL, and add the driver's jar to the jars setting or to spark-submit's --jars.");
  }
}
