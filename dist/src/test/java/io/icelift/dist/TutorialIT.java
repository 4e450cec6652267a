package io.icelift.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Command;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.JavaOptions;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plays docs/tutorial.md from the archive, on MySQL. Its {@code sql} and {@code sh} blocks are run,
 * and the lines of a {@code text} block must be, in order, among those that the commands before it
 * printed.
 */
class TutorialIT {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\n(.*?)^```$");

  @Test
  void everyCommandWorksAndPrintsWhatThePageShows(@TempDir Path directory) throws Exception {
    Path home = Artifacts.installation();
    try (ScratchDatabase shop = Server.MYSQL.newDatabase()) {
      String user = shop.name().substring(0, 32);
      shop.execute(
          "CREATE USER %s IDENTIFIED BY '%s'".formatted(user, Deployment.PASSWORD),
          "GRANT SELECT ON %s.* TO %s".formatted(shop.name(), user),
          "GRANT PROCESS ON *.* TO " + user);
      try {
        Command shell =
            Command.of(Files.createDirectory(directory.resolve("work")), "bash")
                .withVariable(
                    "PATH", home.resolve("bin") + File.pathSeparator + System.getenv("PATH"))
                .withVariable("ICELIFT_JAVA_OPTS", JavaOptions.of(home.resolve("bin/icelift")))
                .withVariable("SHOP_URL", shop.url())
                .withVariable("SHOP_USER", user)
                .withVariable("SHOP_PASSWORD", Deployment.PASSWORD);
        assertThat(play(Files.readString(home.resolve("docs/tutorial.md")), shop, shell))
            .endsWith("text");
      } finally {
        shop.execute("DROP USER " + user);
      }
    }
  }

  /** Gives the kinds of the blocks. */
  private static List<String> play(String page, ScratchDatabase shop, Command shell)
      throws Exception {
    List<String> kinds = new ArrayList<>();
    String printed = "";
    for (Matcher block = BLOCK.matcher(page); block.find(); kinds.add(block.group(1))) {
      switch (block.group(1)) {
        case "sql" -> runSql(block.group(2), shop);
        case "sh" -> printed = shell.with("-euc", block.group(2)).run().assertStatus(0).stdout();
        case "text" -> assertShows(block.group(2), printed);
        default -> throw new AssertionError("A block that nothing checks: " + block.group());
      }
    }
    return kinds;
  }

  /** The server finds the end of a procedure without the client's DELIMITER. */
  private static void runSql(String script, ScratchDatabase shop) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection(shop.url() + "?allowMultiQueries=true", shop.user(), "");
        java.sql.Statement statement = connection.createStatement()) {
      statement.execute(script.replaceAll("(?m)^DELIMITER .*$", "").replace(" //", ";"));
    }
  }

  private static void assertShows(String shown, String printed) {
    Iterator<String> lines = printed.lines().map(TutorialIT::spaced).iterator();
    for (String line :
        shown
            .lines()
            .map(TutorialIT::spaced)
            .filter(it -> !it.isEmpty() && !it.equals("..."))
            .toList()) {
      Pattern wanted =
          Pattern.compile(
              Stream.of(line.split("\\.{3}", -1)).map(Pattern::quote).collect(joining(".*")));
      boolean found = false;
      while (!found && lines.hasNext()) {
        found = wanted.matcher(lines.next()).matches();
      }
      assertThat(found).as("'%s' in:%n%s", line, printed).isTrue();
    }
  }

  private static String spaced(String line) {
    return line.strip().replaceAll("\\s+", " ");
  }
}
