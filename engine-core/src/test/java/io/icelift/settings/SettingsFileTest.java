package io.icelift.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
  private static final String DATABASE = "config_db: {url: 'jdbc:h2:mem:x'}\n";

  @TempDir Path directory;

  @Test
  void readsEveryKey() throws IOException {
    Files.createDirectories(directory.resolve("plugins"));
    for (String name : List.of("b.jar", "a.jar", "notes.txt")) {
      Files.createFile(directory.resolve("plugins").resolve(name));
    }
    Path token = Files.writeString(directory.resolve("token"), "token-from-a-file\n");
    Settings settings =
        parse(
            """
        config_db: {url: "jdbc:mysql://db/etl?password=in-the-url", user: etl, password: config-marker}
        timezone: Asia/Shanghai
        catalogs:
          lake: &rest
            type: rest
            token: ${file:%s}
            s3: {path-style-access: yes, secret-access-key: s3-marker}
          other: {<<: *rest, type: hive}
        spark: {home: spark, deploy_mode: Cluster, master: "local[2]", conf: {spark: {sql.shuffle.partitions: 08}}}
        jars: [plugins/*.jar, plugins/a.jar]
        watch: {create_table_dir: "hdfs://ns1/etl/create/", aging_dir: aging, interval: 5m, aging_interval: 2h}
        alerts: {webhook: "https://chat.example/hook-marker"}
        """
                .formatted(token));

    assertThat(settings.timezone()).isEqualTo(ZoneId.of("Asia/Shanghai"));
    assertThat(settings.catalogs().get("lake"))
        .isEqualTo(
            Map.of(
                "type",
                "rest",
                "token",
                "token-from-a-file",
                "s3.path-style-access",
                "yes",
                "s3.secret-access-key",
                "s3-marker"));
    assertThat(settings.catalogs().get("other")).containsEntry("type", "hive").hasSize(4);
    assertThat(settings.spark())
        .isEqualTo(
            new Settings.Spark(
                directory.resolve("spark"),
                "local[2]",
                true,
                Map.of("spark.sql.shuffle.partitions", "08")));
    assertThat(settings.jars())
        .containsExactly(directory.resolve("plugins/a.jar"), directory.resolve("plugins/b.jar"));
    assertThat(settings.watch())
        .isEqualTo(
            new WatchSettings(
                new WatchSettings.Root("hdfs://ns1/etl/create", Duration.ofMinutes(5)),
                new WatchSettings.Root("file:" + directory.resolve("aging"), Duration.ofHours(2)),
                Duration.ofSeconds(30),
                Duration.ofHours(12)));
    assertThat(Secrets.redact("" + settings.alertWebhook())).isEqualTo("***");
    assertThat(Secrets.redact("in-the-url config-marker token-from-a-file s3-marker"))
        .isEqualTo("*** *** *** ***");
    assertThat(settings.toString()).doesNotContain("marker", "in-the-url", "from-a-file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0123", "1e5", "0x1F", "no", "1_000", "1.10", "a#b"})
  void aPasswordStaysAsTyped(String password) throws IOException {
    String text = "\uFEFFconfig_db:\r\n  url: jdbc:h2:mem:x\r\n  password: " + password + "\r\n";
    assertThat(parse(text).configDb().password()).isEqualTo(password);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "password: \"hunter2",
        "password: *hunter2",
        "password: &hunter2",
        "password: !hunter2",
        "password: @hunter2",
        "password: [hunter2]",
        "password: {hunter2}",
        "password: a: hunter2",
        "password: \"\\hunter2\"",
        "password:hunter2",
        "password: !!hunter2"
      })
  void aMistypedPasswordIsRefusedByLineAndNotShown(String line) {
    assertThatThrownBy(() -> parse("config_db:\n  url: jdbc:h2:mem:x\n  " + line + "\n"))
        .isInstanceOf(IceliftException.class)
        .hasMessageContaining("line 3")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @ParameterizedTest
  @ValueSource(strings = {"password:hunter2", "password: a,hunter2"})
  void partOfAPasswordIsNotShownAsAnUnknownKey(String entry) {
    assertThatThrownBy(() -> parse("config_db: {url: 'jdbc:h2:mem:x', " + entry + "}"))
        .hasMessageContaining("space after each colon")
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      timezon: UTC                      | line 2: timezon: not a known setting. Did you mean 'timezone'?
      trino: {url: x}                   | line 2: trino.url: give a JDBC URL, such as jdbc:trino://
      spark: {mastr: yarn}              | line 2: spark.mastr: not a known setting. Did you mean 'master'?
      spark: {deploy_mode: cluster}     | spark.deploy_mode: cluster mode needs your cluster's Spark
      spark: {deploy_mode: yarn}        | write client or cluster
      watch: {interval: 60}             | line 2: watch.interval: not a duration
      watch: {aging_dir: /a, create_table_dir: /a/} | watch.aging_dir: the same as create_table_dir
      alerts: {webhook: chat.example}   | alerts.webhook: give a URL
      timezone: Asia/Shanghi            | Did you mean 'Asia/Shanghai'?
      config_db: {}                     | line 2: config_db: already given on line 1.
      jars: [none/*.jar]                | no file matches 'none/*.jar'
      jars: ['a[.jar']                  | cannot look for 'a[.jar'
      catalogs: {a.b: {type: rest}}     | a catalog's name holds only
      catalogs: {a: {b.c: 1, b: {c: 2}}}| already given
      catalogs: {a: &x {b: *x}}         | line 2: this holds an alias of itself
      catalogs: {a: &x {<<: *x, b: c}}  | line 2: this holds an alias of itself
      catalogs: {a: {type: jbdc}}       | catalogs.a.type: 'jbdc' is not a catalog type. Did you mean 'jdbc'?
      catalogs: {a: {typ: jdbc}}        | give either a type
      catalogs: [a]                     | line 2: catalogs: write a map
      timezone: ${env:ICELIFT_UNSET}    | ICELIFT_UNSET is not set
      """)
  void namesTheCauseOfABadSetting(String line, String message) {
    assertThatThrownBy(() -> parse(DATABASE + line))
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            IceliftException.class, e -> assertThat(e.fault()).isEqualTo(Fault.USAGE));
  }

  @Test
  void refusesTabsAndAnEmptyFile() {
    assertThatThrownBy(() -> parse("config_db:\n\turl: x"))
        .hasMessageContainingAll("line 2", "Replace the tabs");
    assertThatThrownBy(() -> parse("")).hasMessageContaining("config_db.url: give a JDBC URL");
  }

  @Test
  void findsTheOptionThenTheVariableThenTheWorkingDirectory() throws IOException {
    assertThat(SettingsFile.find(null, Map.of(), directory)).isEmpty();
    Path local = Files.createFile(directory.resolve("icelift.yaml"));
    Path named = Files.createFile(directory.resolve("named.yaml"));
    Map<String, String> environment = Map.of("ICELIFT_CONFIG", "named.yaml");

    assertThat(SettingsFile.find(null, Map.of(), directory)).contains(local);
    assertThat(SettingsFile.find(null, environment, directory)).contains(named);
    assertThat(SettingsFile.find(local, environment, directory)).contains(local);
    assertThatThrownBy(() -> SettingsFile.find(Path.of("gone.yaml"), environment, directory))
        .hasMessageContaining("--config names");
  }

  @Test
  void aYmlFileIsNotPassedOver() throws IOException {
    Files.createFile(directory.resolve("icelift.yml"));
    assertThatThrownBy(() -> SettingsFile.find(null, Map.of(), directory))
        .hasMessageContainingAll("icelift.yml", "Rename it");
    Path proper = Files.createFile(directory.resolve("icelift.yaml"));
    assertThat(SettingsFile.find(null, Map.of(), directory)).contains(proper);
  }

  private Settings parse(String text) throws IOException {
    return SettingsFile.parse(Files.writeString(directory.resolve("icelift.yaml"), text));
  }
}
