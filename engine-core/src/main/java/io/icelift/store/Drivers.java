package io.icelift.store;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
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
    return accepting(url, loader)
        .orElseThrow(
            () ->
                new IceliftException(
                    Fault.CONFIG,
                    "No JDBC driver accepts "
                        + url
                        + ". Check the URL, and add the driver's jar to the jars setting or to spark-submit's --jars."
                        + (url.startsWith("jdbc:mysql:")
                            ? " MySQL's is lib/drivers/mysql-connector-j.jar in Icelift's archive."
                            : "")));
  }

  /** A driver that does not load is passed over. */
  public static Optional<Driver> accepting(String url, ClassLoader loader) {
    for (Map.Entry<String, String> usual : USUAL.entrySet()) {
      if (url.startsWith(usual.getKey())) {
        try {
          return Optional.of(
              Class.forName(usual.getValue(), true, loader)
                  .asSubclass(Driver.class)
                  .getConstructor()
                  .newInstance());
        } catch (ReflectiveOperationException e) {
          LOG.debug("No {}; asking the other drivers", usual.getValue(), e);
        }
      }
    }
    Iterator<Driver> drivers = ServiceLoader.load(Driver.class, loader).iterator();
    Set<String> broken = new HashSet<>();
    while (true) {
      try {
        if (!drivers.hasNext()) {
          return Optional.empty();
        }
        Driver driver = drivers.next();
        if (driver.acceptsURL(url)) {
          return Optional.of(driver);
        }
      } catch (SQLException | ServiceConfigurationError | LinkageError e) {
        LOG.debug("Skipping a JDBC driver that does not load", e);
        // The same error twice means that the iterator is stuck.
        if (!broken.add(e.toString())) {
          return Optional.empty();
        }
      }
    }
  }
}
