package io.icelift.benchmarks;

import static java.util.stream.Collectors.joining;

import io.icelift.sql.SqlSyntax;
import io.icelift.testkit.ScratchDatabase;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Icelift, configured by plain INSERTs and with default options. */
record IceliftRun(
    Lab lab, String namespace, boolean throughLauncher, String heap, List<String> jvmOptions)
    implements Contender {
  static IceliftRun configure(Lab lab, Workload workload) {
    String code = "icelift_" + workload.name().replace('-', '_');
    ScratchDatabase source = workload.dataset().open();
    String query = workload.query();
    String customSql =
        query == null
            ? null
            : query
                .replace("FROM orders", "FROM ${source}")
                .replace("JOIN customer", "JOIN " + code + ".customer");
    String rows =
        workload.loaded().stream()
            .map(
                table ->
                    values(
                        table.name(),
                        code,
                        table.name(),
                        "iceberg." + code + "." + table.name(),
                        query == null ? "updated_at" : null,
                        customSql,
                        workload.partitionBy()))
            .collect(joining(", "));
    lab.control()
        .execute(
            "INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, username) VALUES "
                + values(code, source.url(), source.user()),
            "INSERT INTO t_etl_v2_main (main_code, source_db, concurrency, options) VALUES "
                + values(code, code, "4", workload.syncDeletes() ? "sync_deletes: true" : null),
            "INSERT INTO t_etl_v2_sub (sub_code, main_code, source_table, target_table, incr_field, custom_sql, partition_by) VALUES "
                + rows);
    return new IceliftRun(lab, code, false, "4g", List.of());
  }

  IceliftRun viaLauncher() {
    return new IceliftRun(lab, namespace, true, heap, jvmOptions);
  }

  IceliftRun with(String otherHeap, String... options) {
    return new IceliftRun(lab, namespace, throughLauncher, otherHeap, List.of(options));
  }

  @Override
  public double load(@Nullable String changedAfter) {
    return throughLauncher
        ? lab.launcher(heap, jvmOptions, "run", namespace)
        : lab.submit(heap, jvmOptions, List.of(), List.of(lab.appJar().toString(), namespace));
  }

  private static String values(@Nullable String... cells) {
    return Arrays.stream(cells)
        .map(cell -> cell == null ? "NULL" : SqlSyntax.MYSQL.quoteText(cell))
        .collect(joining(", ", "(", ")"));
  }
}
