package io.icelift.cli;

import static java.io.OutputStream.nullOutputStream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.icelift.authoring.files.ConfigFile;
import io.icelift.authoring.files.ConfigImport;
import io.icelift.cli.Page.Block;
import io.icelift.cli.output.Console;
import io.icelift.cli.output.QueryResult;
import io.icelift.cli.output.RunReport;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.ConfigTable;
import io.icelift.config.Datasources;
import io.icelift.config.MainRow;
import io.icelift.config.MainTask;
import io.icelift.config.SecretReferences;
import io.icelift.config.SubRow;
import io.icelift.dist.harness.Site;
import io.icelift.engine.Cancellation;
import io.icelift.lake.declared.TableFile;
import io.icelift.lake.declared.TableYaml;
import io.icelift.run.RunListener;
import io.icelift.run.RunRequest;
import io.icelift.server.launch.RowsFile;
import io.icelift.server.watch.Kind;
import io.icelift.server.watch.WatchedFile;
import io.icelift.settings.Settings;
import io.icelift.settings.SettingsFile;
import io.icelift.store.TaskRows;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/**
 * Exercises every fenced block of the docs, as its kind says. Examples of config rows build on the
 * README's job, {@code nightly}.
 */
class ExamplesTest {
  @RegisterExtension static final Site SITE = new Site();

  private static final Page README = Page.of("README.md");
  private static final Page PROCESSORS = Page.of("docs/processors.md");
  private static final String MAIN = "nightly";

  @TempDir static Path directory;

  private final ClassLoader originalLoader = Thread.currentThread().getContextClassLoader();
  private Workspace workspace;

  @BeforeEach
  void installTheExampleProcessor() throws IOException {
    Path jar = Files.createDirectories(directory.resolve("plugins")).resolve("masked.jar");
    if (!Files.exists(jar)) {
      Path classes = directory.resolve("classes");
      Path source = write("MaskedEmails.java", PROCESSORS.blocks("java").get(0).text());
      String classPath = System.getProperty("java.class.path");
      run("javac", "-proc:none", "-cp", classPath, "-d", classes, source);
      run("jar", "cf", jar, "-C", classes, ".");
    }
    workspace = Workspace.of(settings("jars: plugins/*.jar"));
    insertTheReadmesJob();
  }

  @AfterEach
  void removeIt() {
    Thread.currentThread().setContextClassLoader(originalLoader);
  }

  @Test
  void theReadmesJobGivesTheResultThatItShows() {
    play(README);
  }

  @Test
  void theExampleProcessorGivesTheResultThatItsPageShows() {
    insert(PROCESSORS.blocks("sql config").get(0));
    play(PROCESSORS);
  }

  @TestFactory
  Stream<DynamicTest> everyBlockIsCovered() throws IOException {
    return Page.all().stream()
        // PagesTest shows that it has the blocks of the English one.
        .filter(page -> !page.toString().equals("README.zh-CN.md"))
        .flatMap(page -> page.blocks().stream())
        .map(block -> dynamicTest(block.toString(), () -> checkNamingIt(block)));
  }

  private void checkNamingIt(Block block) {
    try {
      check(block);
    } catch (Exception | AssertionError e) {
      throw new AssertionError(block + ": " + e.getMessage(), e);
    }
  }

  private void check(Block block) throws IOException {
    if (block.page().toString().equals("docs/tutorial.md")) {
      assertThat(block.kind()).as("a kind that TutorialIT plays").isIn("sh", "sql", "text");
      return;
    }
    String text = block.text();
    supplySecrets(text);
    switch (block.kind()) {
      case "sh" -> ShellExample.in(text).forEach(ShellExample::check);
      case "console" ->
          assertThat(ShellExample.in(text.replaceAll("(?m)^(\\$ (.*)|.*)$", "$2")))
              .isNotEmpty()
              .allSatisfy(ShellExample::check);
      case "text" -> assertThat(text).doesNotContainPattern("(?m)^(\\$ )?(bin/)?icelift [a-z]");
      case "json output" -> assertThat(new ObjectMapper().readTree(text)).isNotEmpty();
      case "ini" -> {} // Another program's input.
      case "yaml settings" -> settings(text);
      case "yaml table" -> declare(text);
      case "yaml columns" -> declare("table_name: ods.t\nschema:\n  columns:\n" + text.indent(4));
      case "yaml import" -> importDryly(text);
      case "yaml options" -> validate(Map.of("source_table", "orders", "options", text));
      case "sql aging" -> validate(Map.of("processor", "Aging", "custom_sql", text));
      case "sql custom_sql" -> validate(Map.of("source_table", "orders", "custom_sql", text));
      case "yaml aging_dir" -> validate(WatchedFile.rows(text, Kind.AGING, MAIN));
      case "yaml create_table_dir" -> validate(WatchedFile.rows(text, Kind.CREATE_TABLE, MAIN));
      case "json rows" -> validate(RowsFile.read(write("rows", text), SITE.store.datasources()));
      case "sql config" -> validateInserted(block);
      case "sql source" -> assertThat(block.page()).as("played above").isIn(README, PROCESSORS);
      case "java" -> assertThat(block).as("run above").isEqualTo(PROCESSORS.blocks("java").get(0));
      default -> throw new AssertionError("No test covers this kind. CONTRIBUTING.md lists them.");
    }
  }

  /** Fills the source and runs the commands as the page does, and compares all that they print. */
  private void play(Page page) {
    assertThat(page.blocks("console")).isNotEmpty();
    for (Block block : page.blocks()) {
      if (block.kind().equals("sql source")) {
        SITE.source.execute(statements(block));
      } else if (block.kind().equals("console")) {
        for (String step : block.text().substring(2).split("(?m)^\\$ ", -1)) {
          String[] commandAndOutput = step.split("\n", 2);
          assertThat(steady(output(ShellExample.in(commandAndOutput[0]).get(0).parse())))
              .as(block.toString())
              .isEqualTo(steady(commandAndOutput[1]));
        }
      }
    }
  }

  /** The commands' own work and reports, on the Spark that this class shares. */
  private String output(Object command) {
    if (command instanceof RunCommand run) {
      RunRequest request = run.options.request(run.mainCode, run.subCodes, false, false, false, "");
      return RunReport.of(
              workspace
                  .newRunner(SITE.store, SITE.engine, RunListener.NONE)
                  .run(request, new Cancellation()))
          .toString();
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    SITE.engine.query(
        ((SqlCommand) command).query,
        new Datasources(List.of()),
        new Cancellation(),
        (columns, rows) ->
            new QueryResult(columns, rows).printTable(new Console(out, nullOutputStream())));
    return out.toString(UTF_8);
  }

  /** Without what differs from run to run: ids, versions, durations and so the columns' widths. */
  private static String steady(String output) {
    return output
        .replaceAll("\\d{8}-\\d{6}-\\p{XDigit}+|version \\d+|\\d+\\.\\ds\\b|-{2,}", "~")
        .replaceAll("\\s+", " ")
        .strip();
  }

  private void insertTheReadmesJob() {
    SITE.config.execute(
        "DELETE FROM t_etl_v2_sub", "DELETE FROM t_etl_v2_main", "DELETE FROM t_etl_v2_datasource");
    insert(README.blocks("sql config").get(0));
  }

  /** Whatever server an example names, its datasources are this test's database. */
  private void insert(Block block) {
    SITE.config.execute(statements(block));
    SITE.config.execute(
        "UPDATE t_etl_v2_datasource SET jdbc_url = '%s', username = '%s', password = NULL"
            .formatted(SITE.source.url(), SITE.source.user()));
  }

  private void validateInserted(Block block) {
    TaskRows before = SITE.store.read(MAIN);
    try {
      if (!block.page().equals(README)) {
        insert(block);
        assertThat(SITE.store.read(MAIN)).as("the rows of " + MAIN).isNotEqualTo(before);
      }
      TaskRows rows = SITE.store.read(MAIN);
      // A task for Trino is parsed as it is, and its sub-tasks are then judged by Spark.
      assertThat(MainTask.parse(rows.main())).isPresent();
      MainRow onSpark = ConfigTable.MAIN.with(rows.main(), "engine_type", "SPARK");
      validate(new TaskRows(onSpark, rows.subs(), rows.datasources()));
    } finally {
      insertTheReadmesJob();
    }
  }

  private void validate(Map<String, String> cells) {
    SubRow row = ConfigTable.SUB.inserted(cells);
    row = ConfigTable.SUB.with(row, "main_code", MAIN);
    row = ConfigTable.SUB.with(row, "sub_code", "example");
    if (row.sourceTable() != null) {
      row = ConfigTable.SUB.with(row, "target_table", "iceberg.dw.example");
    }
    validate(List.of(row));
  }

  private void validate(List<SubRow> subs) {
    validate(new TaskRows(SITE.store.read(MAIN).main(), subs, SITE.store.datasources()));
  }

  /** As a run does before it starts, with Spark's parser. */
  private void validate(TaskRows rows) {
    assertThat(rows.subs()).isNotEmpty();
    assertThat(workspace.newRunner(SITE.store, SITE.engine, RunListener.NONE).check(rows))
        .isEmpty();
  }

  private void importDryly(String text) {
    List<ConfigFile> files = List.of(new ConfigFile("example.yaml", text.getBytes(UTF_8)));
    var result =
        new ConfigImport(SITE.store, SITE.workspace.newEditor(SITE.store))
            .apply(new ConfigImport.Request(files, null, null, null, true, true, true, null), null);
    assertThat(result.errors()).isEmpty();
    assertThat(result.changes()).isNotEmpty();
  }

  private static void declare(String text) {
    assertThat(
            new TableYaml(Set.of("iceberg"), ZoneOffset.UTC)
                .read(List.of(new TableFile("example.yaml", text))))
        .isNotEmpty();
  }

  /** An example may leave out the one key that is required. */
  private static Settings settings(String text) throws IOException {
    String required = text.contains("config_db:") ? "" : "config_db: {url: 'jdbc:h2:mem:'}\n";
    return SettingsFile.parse(write(SettingsFile.NAME, required + text));
  }

  /** A value that will do for a password, a token, a key or a URL. Nothing connects to it. */
  private static void supplySecrets(String text) {
    for (String reference : SecretReferences.in(text)) {
      SecretReferences.supply(reference, "http://localhost/" + reference.replaceAll("\\W", ""));
    }
  }

  private static String[] statements(Block block) {
    return block.text().replaceAll("(?m)^--.*\n", "").split("(?<=;)\n(?=\\S|\n)\\s*", -1);
  }

  private static Path write(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text);
  }

  private static void run(String tool, Object... arguments) {
    String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
        .as(tool)
        .isZero();
  }
}
