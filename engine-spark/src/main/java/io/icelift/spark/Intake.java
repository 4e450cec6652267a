package io.icelift.spark;

import io.icelift.engine.LoadPlan;
import io.icelift.lake.LakeTarget;
import io.icelift.lake.maintain.Cutoff;
import io.icelift.lake.row.RowMapping;
import io.icelift.lake.row.RowScope;
import io.icelift.spark.sql.TaskSql;
import java.time.ZoneId;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * How a target takes in a load's rows.
 *
 * @param aged the rows to leave out, as aging has deleted their like
 */
record Intake(RowMapping mapping, @Nullable RowScope aged) {

  /**
   * @param table null for one that does not exist yet
   * @param columns the loaded ones, as the target has them
   */
  static Intake of(
      LoadPlan plan,
      @Nullable Table table,
      Schema columns,
      ZoneId zone,
      SparkJobs jobs,
      TaskSql sql) {
    Cutoff cutoff = table == null ? null : ((LakeTarget) plan.target()).cutoffOf(table);
    String condition = plan.scope();
    RowScope scope =
        condition == null
            ? null
            : jobs.run("use replace_where", () -> sql.scope(condition, columns));
    return new Intake(
        RowMapping.of(plan, columns, zone, scope),
        cutoff == null || columns.findField(cutoff.column().fieldId()) == null
            ? null
            : cutoff.rows(Cutoff.Side.OLDER));
  }
}
