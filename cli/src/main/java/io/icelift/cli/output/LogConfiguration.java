package io.icelift.cli.output;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.AbstractConfiguration;
import org.apache.logging.log4j.core.config.ConfigurationSource;
import org.apache.logging.log4j.core.config.LoggerConfig;
import org.apache.logging.log4j.core.config.Property;
import org.apache.logging.log4j.core.layout.PatternLayout;

/** Sends Log4j's events through the console. */
final class LogConfiguration extends AbstractConfiguration {
  /**
   * @param own the level of Icelift's loggers
   * @param others the level of the libraries' loggers
   */
  record Detail(Level own, Level others, String pattern) {}

  private final Console console;
  private final Detail detail;

  LogConfiguration(LoggerContext context, Console console, Detail detail) {
    super(context, ConfigurationSource.NULL_SOURCE);
    this.console = console;
    this.detail = detail;
  }

  @Override
  protected void doConfigure() {
    PatternLayout layout =
        PatternLayout.newBuilder().withConfiguration(this).withPattern(detail.pattern()).build();
    AbstractAppender lines =
        new AbstractAppender("icelift", null, layout, true, Property.EMPTY_ARRAY) {
          @Override
          public void append(LogEvent event) {
            console.log(layout.toSerializable(event).stripTrailing());
          }
        };
    addAppender(lines);
    getRootLogger().addAppender(lines, null, null);
    getRootLogger().setLevel(detail.others());
    setLevel("io.icelift", detail.own());
    setLevel("io.icelift.shaded", detail.others());
    // MyBatis logs each statement and its values under the name of the mapper.
    setLevel("io.icelift.store", Level.WARN);
  }

  private void setLevel(String logger, Level level) {
    addLogger(logger, new LoggerConfig(logger, level, true));
  }
}
