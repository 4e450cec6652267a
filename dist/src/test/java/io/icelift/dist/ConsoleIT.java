package io.icelift.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Browser;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.Running;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * An analyst's bad day, in a real browser against {@code icelift serve}, MySQL and Spark. It leaves
 * a picture of each page in {@code dist/target/screenshots}.
 */
class ConsoleIT {
  private static final String HOSTILE = "\"><img id=hostile src=x onerror=alert(1)></textarea>中文";
  private static final String SQL = "[data-column=custom_sql] textarea";
  private static final String OPTIONS = "[data-column=options] textarea";

  @TempDir Path directory;

  private Deployment deployment;
  private Browser browser;
  private String url;
  private int pictures;

  @Test
  void onboardEditTrySaveRunFailDiffRollBackAndUndo() throws Exception {
    try (Browser opened = new Browser(directory);
        Deployment deployed = Deployment.create(directory);
        ScratchDatabase shop = Server.MYSQL.newDatabase()) {
      browser = opened;
      deployment = deployed;
      fill(shop);
      deployment.addSetting(
          "server: {port: 0, history_retention: 90d, tokens: [{name: ada, role: admin, token: admin-token},"
              + " {name: lin, role: editor, token: editor-token}, {name: vic, role: viewer, token: viewer-token}]}");
      try (Running server = deployment.icelift("serve", "--json").start()) {
        url = server.awaitJson().get("url").asText();
        addDatasource(shop);
        onboard();
        addSummary();
        run("Succeeded");
        lookAtTables();
        breakOrders();
        String badRun = run("Failed");
        findTheEditAndRollItBack();
        undo(badRun);
        lookAsAViewerInChinese();
        assertThat(server.terminate().stderr())
            .doesNotContain(Deployment.PASSWORD, "failed unexpectedly", "\tat ");
      }
    }
  }

  private void fill(ScratchDatabase shop) {
    shop.execute(
        "GRANT SELECT ON " + shop.name() + ".* TO " + deployment.user(),
        "CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(99) COMMENT '" + HOSTILE + "')",
        "CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT, status VARCHAR(99), amount DECIMAL(9,2),"
            + " updated_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, KEY (updated_at))",
        "CREATE TABLE `<img id=hostile>` (id INT)",
        "INSERT INTO customers VALUES (0, 'Ana'), (1, 'Bo'), (2, '" + HOSTILE + "')",
        "INSERT INTO orders WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)"
            + " SELECT i, i % 3, IF(i % 30 = 0, '"
            + HOSTILE
            + "', 'paid'), i * 1.25, '2024-05-01' + INTERVAL i HOUR FROM n");
  }

  private void addDatasource(ScratchDatabase shop) throws IOException {
    browser.open(url);
    browser.type("#token", "wrong\n");
    see("sign-in", "main", "That token is not known");
    browser.type("#token", "admin-token\n");
    see("overview-empty", "main", "No tasks yet");
    browser.click("nav a[href='/tables']");
    see("tables-empty", "main", "No tables yet");
    browser.click("nav a[href='/onboard']");
    see("onboard-empty", "main", "No datasources yet");
    browser.click("main a[href='/datasource']");
    browser.type("#source_db", "shop");
    browser.type("#jdbc_url", shop.url());
    browser.type("#username", deployment.user());
    browser.type("#password", Deployment.PASSWORD);
    see("datasource", "main", "New datasource");
    browser.click("#save");
    confirm("The shop's replica");
    browser.click("td button");
    see("datasources", "main", "MySQL", "3 tables");
  }

  private void onboard() throws IOException {
    signIn("editor-token");
    browser.click("nav a[href='/onboard']");
    browser.type("#main", "nightly");
    browser.click("#list");
    browser.click("input[value=orders]");
    browser.click("input[value=customers]");
    see("onboard", "#tables", "Incremental by updated_at", "Full copy", "<img id=hostile>");
    browser.click("#save");
    see("onboard-review", "dialog", "iceberg.ods.orders");
    confirm(HOSTILE);
    see("task-new", "main", "Not run yet", "customers", "orders");

    browser.click("a[href^='/task/settings']");
    browser.type("#description", HOSTILE);
    browser.type("#schedule_cron", "0 2 * * *");
    see("settings", "main", "Concurrency");
    browser.click("#save");
    confirm("Run at night");
    browser.shows(".heading", HOSTILE);
  }

  private void addSummary() throws IOException {
    browser.click("a[href='/sub?main=nightly']");
    browser.type("#sub_code", "sales");
    browser.type("#target_table", "iceberg.dw.sales");
    write(SQL, "SELECT reflect('a.B', 'c')");
    browser.click("#try");
    browser.shows("#error-custom_sql", "Only an admin", "calls Java");
    write(
        SQL,
        "SELECT c.name, sum(o.amount) AS revenue\nFROM iceberg.ods.orders o\nJOIN iceberg.ods.customers c ON c.id = o.customer_id\nGROUP BY c.name");
    write(OPTIONS, "cheks: []");
    browser.click("#save");
    see("editor-errors", "#error-options", "Did you mean");
    assertThat(browser.shows("#error-custom_sql")).isEmpty();
    write(OPTIONS, "checks: [{row_count: {min: 3}}]");
    browser.click("#save");
    confirm("Revenue by customer");
    browser.shows("main", "Saved. The task is at config version 3.");
  }

  /** Gives the address of the run's page. */
  private String run(String outcome) throws IOException {
    browser.open(url + "/task?main=nightly");
    browser.click("#run");
    see("run-dialog", "dialog", "Full refresh");
    browser.click("#confirm");
    browser.shows(".heading", "Run #", outcome);
    assertThat(browser.shows("#steps")).doesNotContain("Running", "Waiting");
    // The page stops refreshing once the process has ended.
    browser.shows("#refresher:not([hx-get])");
    browser.shows(".log", "sales");
    see("run-" + outcome, "main", "lin");
    return browser.script("return location.href").asText();
  }

  private void lookAtTables() throws IOException {
    browser.click("nav a[href='/tables']");
    browser.type("#search", "customers");
    browser.shows("#targets tbody tr", "iceberg.ods.customers");
    see("tables", "#targets", "nightly");
    browser.click("#targets a");
    see("table", "main", HOSTILE, "iceberg.dw", "overwrite");
    browser.click("a[href$='column=name']");
    see("column", "main", "Lineage of column name", "iceberg.dw.sales");
  }

  private void breakOrders() throws IOException {
    browser.open(url + "/sub?main=nightly&sub=orders");
    browser.shows("#source", "customer_id");
    write(SQL, "status <> 'paid' -- " + HOSTILE);
    browser.click("#try");
    see("try", "#outcome", "10 of 10 sampled rows", HOSTILE, "37.50");
    browser.click("#plan");
    see("plan", "#outcome", "Plan for", "upsert (id)");
    browser.click("#save");
    see("save", "#consequence", "10, from 300 in the source", "290 would go");
    confirm("Leave out unpaid orders");
    browser.shows("main", "Saved. The task is at config version 4.");
    assertThat(browser.script("return document.getElementById('custom_sql').value").asText())
        .endsWith(HOSTILE);
  }

  private void findTheEditAndRollItBack() throws IOException {
    browser.shows("#steps", "row_count");
    browser.click(".brand");
    see("overview-failing", "tbody", "Failed");
    browser.click("tbody a.name");
    see("task-failing", "#subs", "row_count");
    browser.click("a[href^='/history']");
    see("history", "main", HOSTILE, "lin");
    browser.click(".chart a[href^='/diff'] .flag-name");
    see("diff", "main", "v3 → v4", "status <> 'paid'", "Leave out unpaid orders");
    browser.click("#roll-back-3");
    see("rollback", "dialog", "custom_sql");
    confirm("It was the wrong way round");
    browser.shows("tbody tr", "v5", "Rolled back to version 3");
  }

  private void undo(String run) throws IOException {
    assertThat(rowsOfOrders()).isEqualTo("10");
    browser.open(run);
    browser.click("#undo");
    see("undo", "dialog", "iceberg.ods.orders", "290");
    browser.click("#confirm");
    see("undone", ".heading", "Run #3", "undo", "Succeeded");
    assertThat(browser.shows("main dl")).containsPattern("Started by\\s*lin");
    assertThat(rowsOfOrders()).isEqualTo("300");
  }

  private void lookAsAViewerInChinese() throws IOException {
    signIn("viewer-token");
    browser.click("#language");
    see("overview-chinese", "main", "主任务");
    browser.open(url + "/sub?main=nightly&sub=sales");
    assertThat(see("viewer-chinese", "main", "只读")).doesNotContain("保存…");
    browser.open(url + "/onboard");
    see("forbidden", "main", "没有权限");
    browser.open(url + "/run?id=" + URLEncoder.encode(HOSTILE, UTF_8));
    see("no-such-run", "main", "未找到", HOSTILE);
    browser.open(url + "/nowhere");
    browser.shows("main", "该地址没有页面");
  }

  private String rowsOfOrders() {
    browser.open(url + "/table?name=iceberg.ods.orders");
    return browser.shows("#rows");
  }

  private void signIn(String token) {
    browser.click(".account button");
    browser.type("#token", token + "\n");
    browser.shows("nav");
  }

  /** CodeMirror takes keys only once it has been clicked. */
  private void write(String editor, String text) {
    browser.click(editor.split(" ")[0]);
    browser.type(editor, text);
  }

  private void confirm(String reason) {
    browser.type("#reason", reason);
    browser.click("#confirm");
  }

  /**
   * Waits for the texts, checks that nothing has become markup or been given away, and takes a
   * picture.
   */
  private String see(String name, String selector, String... texts) throws IOException {
    String shown = browser.shows(selector, texts);
    assertThat(browser.script("return document.getElementById('hostile')").isNull())
        .as(name)
        .isTrue();
    assertThat(browser.script("return document.documentElement.outerHTML").asText())
        .doesNotContain(Deployment.PASSWORD, "-token");
    assertThat(browser.complaints()).as(name).isEmpty();
    browser.screenshot(
        Artifacts.appJar().resolveSibling("screenshots/%02d-%s.png".formatted(++pictures, name)));
    return shown;
  }
}
