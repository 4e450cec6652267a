package io.icelift.cli.output;

import io.icelift.cli.output.LogConfiguration.Detail;
import java.net.URI;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.ConfigurationFactory;
import org.apache.logging.log4j.core.config.ConfigurationSource;
import org.slf4j.helpers.NOP_FallbackServiceProvider;

/** Decides which log lines show, unless the user has configured Log4j. */
public final class Logs {
  private Logs() {}

  /** Keeps Log4j from starting at all. Has no effect once something has logged. */
  public static void showNothing() {
    System.setProperty("slf4j.provider", NOP_FallbackServiceProvider.class.getName());
    System.setProperty("slf4j.internal.verbosity", "WARN");
  }

  /** Shows only Icelift's warnings. What goes wrong in a library reaches users as an error. */
  public static void showWarnings(Console console) {
    install(console, new Detail(Level.WARN, Level.OFF, "warning: %m%ex{none}"));
  }

  /** For a process that stays up: Icelift's own lines, with their times. */
  public static void showEvents(Console console) {
    install(console, new Detail(Level.INFO, Level.OFF, "%d{yyyy-MM-dd HH:mm:ss} %-5p %m%ex{none}"));
  }

  public static void showAll(Console console) {
    install(console, new Detail(Level.DEBUG, Level.INFO, "%d{HH:mm:ss.SSS} %-5p %c{1}: %m%n%ex"));
  }

  private static void install(Console console, Detail detail) {
    if (LogManager.getContext(false) instanceof LoggerContext context && !isUsersOwn(context)) {
      // Under spark-submit, Spark loads its default profile again when it first logs.
      ConfigurationFactory.setConfigurationFactory(new Always(console, detail));
      context.reconfigure();
    }
  }

  private static boolean isUsersOwn(LoggerContext context) {
    String location = context.getConfiguration().getConfigurationSource().getLocation();
    return location != null && !location.contains("org/apache/spark/");
  }

  /** Gives Icelift's configuration, whichever file it is asked for. */
  private static final class Always extends ConfigurationFactory {
    private final Console console;
    private final Detail detail;

    Always(Console console, Detail detail) {
      this.console = console;
      this.detail = detail;
    }

    @Override
    protected String[] getSupportedTypes() {
      return new String[] {"*"};
    }

    @Override
    public Configuration getConfiguration(LoggerContext context, ConfigurationSource source) {
      return new LogConfiguration(context, console, detail);
    }

    @Override
    public Configuration getConfiguration(LoggerContext context, String name, URI location) {
      return getConfiguration(context, ConfigurationSource.NULL_SOURCE);
    }
  }
}
