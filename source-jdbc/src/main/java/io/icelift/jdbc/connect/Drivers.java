package io.icelift.jdbc.connect;

import static java.util.stream.Collectors.joining;

import io.icelift.config.Datasource;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a JDBC driver. DriverManager would not: it ignores the jars that Spark adds. */
final class Drivers {
  private static final Logger LOG = LoggerFactory.getLogger(Drivers.class);
  private static final String REMEDY = "Add the driver's jar with --jars, or to the jars setting.";

  private Drivers() {}

  static Driver find(Datasource datasource) throws SQLException {
    List<ClassLoader> loaders =
        Stream.of(Thread.currentThread().getContextClassLoader(), Drivers.class.getClassLoader())
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    String className = datasource.driverClass();
    for (ClassLoader loader : loaders) {
      Optional<Driver> driver =
          className == null
              ? accepting(datasource.jdbcUrl(), loader)
              : named(className, loader, datasource);
      if (driver.isPresent()) {
        return driver.get();
      }
    }
    String missing =
        className == null
            ? "no JDBC driver accepts its jdbc_url, " + scheme(datasource) + ":..."
            : "there is no class " + className + ".";
    throw new IceliftException(
        Fault.CONFIG, "Cannot connect to " + datasource + ": " + missing + " " + REMEDY);
  }

  private static String scheme(Datasource datasource) {
    return Arrays.stream(datasource.jdbcUrl().split("[:/;?@]")).limit(2).collect(joining(":"));
  }

  private static Optional<Driver> accepting(String url, ClassLoader loader) throws SQLException {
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
      } catch (ServiceConfigurationError | LinkageError e) {
        LOG.debug("Skipping a JDBC driver that does not load", e);
        // The same error twice means that the iterator is stuck.
        if (!broken.add(e.toString())) {
          return Optional.empty();
        }
      }
    }
  }

  private static Optional<Driver> named(
      String className, ClassLoader loader, Datasource datasource) {
    try {
      return Optional.of(
          Class.forName(className, false, loader)
              .asSubclass(Driver.class)
              .getConstructor()
              .newInstance());
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
      throw new IceliftException(
          Fault.CONFIG,
          "Cannot connect to "
              + datasource
              + ": "
              + className
              + " does not load as a JDBC driver ("
              + e
              + "). Check options.driver.",
          e);
    }
  }
}
