package io.icelift.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.server.ResultJson;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;

/**
 * The only way out of the process for text: always UTF-8, and with secrets masked in all but data.
 * Thread-safe.
 */
public final class Console {
  private final PrintStream out;
  private final PrintStream err;
  private final SchedulerMarks marks = new SchedulerMarks();
  private List<String> footer = List.of();

  public Console(OutputStream out, OutputStream err) {
    this.out = new PrintStream(out, false, UTF_8);
    this.err = new PrintStream(err, false, UTF_8);
  }

  /**
   * The console of this process. Whatever a library or a processor prints from now on becomes a
   * {@link #log} line, so standard output holds only results.
   */
  public static Console takeOverStandardStreams() {
    Console console =
        new Console(
            new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err));
    PrintStream stray = new PrintStream(console.new LogLines(), false, UTF_8);
    System.setOut(stray);
    System.setErr(stray);
    return console;
  }

  /** Prints a result to standard output. */
  public synchronized void print(Object result) {
    out.println(fitForOthers(result.toString()));
  }

  /** Prints a result to standard output as one line of JSON. */
  public synchronized void printJson(Object result) {
    // Jackson lets some controls through, and their printable form is a JSON escape too.
    out.println(marks.defuse(Text.printable(ResultJson.masked(result))));
  }

  /** Prints a user's data, which masking would falsify. It must be fit for its reader already. */
  synchronized void printData(String text) {
    out.println(text);
  }

  /** Lets this application's id be printed as it is, for a scheduler to find. */
  public void adopt(String applicationId) {
    marks.adopt(applicationId);
  }

  /** Text as it would be printed here, for one that leaves the process in another way. */
  public String fitForOthers(String text) {
    return marks.defuse(Text.safe(text));
  }

  /** For output that no scheduler reads. */
  public void showAllApplications() {
    marks.showAllApplications();
  }

  /** Sets one of DolphinScheduler's output parameters. */
  synchronized void setValue(String name, Object value, boolean onStandardError) {
    (onStandardError ? err : out).println("${setValue(" + marks.defuse(name + "=" + value) + ")}");
  }

  /** Whether standard output has no reader any more, as after {@code | head}. */
  public boolean isClosed() {
    return out.checkError();
  }

  /** Prints to standard error, above the footer. */
  public synchronized void log(String text) {
    redraw(fitForOthers(text) + "\n", footer);
  }

  /** Replaces the lines that stay at the bottom of a terminal. They must be safe, and fit. */
  synchronized void showFooter(List<String> lines) {
    redraw("", lines);
  }

  private void redraw(String above, List<String> newFooter) {
    StringBuilder text = new StringBuilder();
    if (!footer.isEmpty()) {
      // Back to the footer's first line, and erase from there on.
      text.append("\r\033[").append(footer.size()).append("A\033[J");
    }
    text.append(above);
    newFooter.forEach(line -> text.append(line).append('\n'));
    footer = newFooter;
    err.print(text);
  }

  /** Collects whole lines, because a secret may arrive in pieces. */
  private final class LogLines extends OutputStream {
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    @Override
    public void write(int b) {
      if (b == '\n') {
        String text = line.toString(UTF_8);
        line.reset();
        // Spark announces its profile although Logs has kept it from taking effect.
        if (!text.startsWith("Using Spark's default log4j profile")) {
          log(text);
        }
      } else {
        line.write(b);
      }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      for (int i = offset; i < offset + length; i++) {
        write(bytes[i]);
      }
    }
  }
}
