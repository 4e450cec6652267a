package io.icelift.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.ConfigTable;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigSnapshotTest {
  private static final MainRow MAIN = new MainRow("m", null, "crm", null, null, null, null, null);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"properties\": {\"password\": \"a\\\"hunter2\", \"ssl\": \"kept\"}}",
        "{properties: {trustStorePassword: a,hunter2, ssl: kept}}",
        "properties:\n  password: a hunter2\r\n  ssl: kept",
        "properties:\n  ssl: kept\n  accessToken: |\n    hunter2\n",
        "properties: {ssl: kept, token: 'it''s hunter2'}"
      })
  void masksCredentialsInDatasourceOptions(String options) {
    assertThat(
            snapshot(
                    new DatasourceRow(
                        "crm",
                        "jdbc:mysql://u:hunter2@h/db?password=hunter2",
                        "u",
                        "hunter2",
                        null,
                        options),
                    "")
                .content())
        .doesNotContain("hunter2")
        .contains("kept", "\"password\":\"***\"");
  }

  @ParameterizedTest
  @CsvSource({
    "allowPublicKeyRetrieval, false",
    "passwordCharacterEncoding, false",
    "apiKey, true",
    "password2, true",
    "access_token, true"
  })
  void onlyASecretChangesWithoutANewVersion(String key, boolean secret) {
    for (String place : List.of("url", "options")) {
      Function<String, String> digest =
          value ->
              snapshot(
                      place.equals("url")
                          ? new DatasourceRow(
                              "crm", "jdbc:x://h?a=b&" + key + "=" + value, null, null, null, null)
                          : new DatasourceRow(
                              "crm",
                              "jdbc:x:",
                              null,
                              null,
                              null,
                              "properties: {" + key + ": " + value + "}"),
                      "")
                  .digest();
      assertThat(digest.apply("one").equals(digest.apply("two"))).as(place).isEqualTo(secret);
    }
  }

  @Test
  void keepsReferencesAndConditions() {
    DatasourceRow row =
        new DatasourceRow(
            "crm",
            "jdbc:x://h?password=${env:A}",
            "u",
            "${env:B}",
            null,
            "{properties: {token: \"${env:C}\"}}");
    assertThat(snapshot(row, "token=5").content())
        .contains("${env:A}", "${env:B}", "${env:C}", "token=5");
  }

  @Test
  void masksAUrlInSqlAndStillNoticesItsChange() {
    DatasourceRow row = new DatasourceRow("crm", "jdbc:x:", null, null, null, null);
    ConfigSnapshot first = snapshot(row, "url 'jdbc:x://h?token=hunter2'");
    assertThat(first.content()).doesNotContain("hunter2");
    assertThat(snapshot(row, "url 'jdbc:x://h?token=hunter3'").digest())
        .isNotEqualTo(first.digest());
  }

  @Test
  void masksSecretsInStatementsAndOptionsButNoColumnsRule() {
    DatasourceRow row = new DatasourceRow("crm", "jdbc:x:", null, null, null, null);
    String sql = "CREATE VIEW v USING jdbc OPTIONS (user 'kept', password 'hunter2')";
    assertThat(snapshot(row, sql).content()).contains("kept").doesNotContain("hunter2");
    String shown = RowSecrets.mask(ConfigTable.SUB, "custom_sql", sql);
    assertThat(RowSecrets.unmask(ConfigTable.SUB, "custom_sql", shown, sql)).contains(sql);
    assertThat(RowSecrets.unmask(ConfigTable.SUB, "custom_sql", shown, null)).isEmpty();

    assertThat(RowSecrets.mask(ConfigTable.MAIN, "options", "mask_key: hunter2"))
        .doesNotContain("hunter2");
    String harmless = "{mask: {password: hash}, mask_key: '${env:KEY}'}";
    assertThat(RowSecrets.mask(ConfigTable.SUB, "options", harmless)).isEqualTo(harmless);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "options|~mask:\n  password: hash # for joins\nmask_key: ${env:KEY} # ours~",
        "options|{column_types: {password_set_at: timestamptz}, add_columns: {secret_level: 1}}",
        "custom_sql|SELECT options, properties FROM t WHERE kind = 'call' AND is_secret = 'N'",
        "custom_sql|secret_kind = 'set properties'"
      })
  void keepsWhatOnlyLooksLikeASecret(String column, String cell) {
    assertThat(RowSecrets.mask(ConfigTable.SUB, column, cell)).isEqualTo(cell);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "options|~a: \uD83D\uDE00\ntoken: hunter2\nmask: {password: kept}\nsecret: hunter2~",
        "options|{mask: {password: kept}, table_properties: {secret: hunter2}}",
        "options|{kept: [, token: hunter2",
        "custom_sql|~-- kept\n/* b */ SET fs.s3a.secret.key=hunter2~",
        "custom_sql|CREATE DATABASE kept WITH DBPROPERTIES (password = 'hunter2')"
      })
  void masksASecretAndNeverTakesItsStarsForIt(String column, String cell) {
    String shown = RowSecrets.mask(ConfigTable.SUB, column, cell);
    assertThat(shown).contains("kept").doesNotContain("hunter2");
    assertThat(RowSecrets.unmask(ConfigTable.SUB, column, shown, cell)).contains(cell);
    assertThat(RowSecrets.unmask(ConfigTable.SUB, column, shown, "")).isEmpty();
  }

  @Test
  void keepsOnlyTheDatasourcesThatTheTaskNames() {
    DatasourceRow erp = new DatasourceRow("erp", "jdbc:erp:", null, null, null, null);
    assertThat(snapshot(erp, "SELECT erp FROM superp.t").content()).doesNotContain("jdbc:erp:");
    assertThat(snapshot(erp, "SELECT 1 FROM `ERP`.t").content()).contains("jdbc:erp:");
  }

  private static ConfigSnapshot snapshot(DatasourceRow datasource, String sql) {
    SubRow sub =
        new SubRow(
            "s", "m", null, null, null, sql, null, null, null, null, null, null, null, null, null,
            null);
    return ConfigSnapshot.of(new TaskRows(MAIN, List.of(sub), List.of(datasource)));
  }
}
