package io.icelift.jdbc.connect;

import static java.util.stream.Collectors.joining;

import io.icelift.config.Datasource;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.store.Drivers;
import java.sql.Driver;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a datasource's driver, on the driver or in a task. */
final class DatasourceDriver {
  private static final String REMEDY = "Add the driver's jar with --jars, or to the jars setting.";

  private DatasourceDriver() {}

  static Driver find(Datasource datasource) {
    List<ClassLoader> loaders =
        Stream.of(
                Thread.currentThread().getContextClassLoader(),
                DatasourceDriver.class.getClassLoader())
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    String className = datasource.driverClass();
    for (ClassLoader loader : loaders) {
      Optional<Driver> driver =
          className == null
              ? Drivers.accepting(datasource.jdbcUrl(), loader)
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
