package io.icelift.spark.sql;

import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;

/** Checks statements against their tables without running them. */
public final class StatementChecks {
  // Spark 4 runs a CALL, and EXECUTE IMMEDIATE, as part of analysing it.
  private static final Set<String> SAFE_TO_ANALYSE =
      Set.of("InsertIntoStatement", "MergeIntoTable", "UpdateTable", "DeleteFromTable");

  private StatementChecks() {}

  /** Whether it is one that only changes rows. If so, it has been analysed. */
  public static boolean analyseIfOnRows(SparkSession session, String sql) {
    try {
      LogicalPlan parsed = session.sessionState().sqlParser().parsePlan(sql);
      if (!SAFE_TO_ANALYSE.contains(parsed.nodeName())) {
        return false;
      }
      session.sessionState().executePlan(parsed, CommandExecutionMode.SKIP()).assertAnalyzed();
      return true;
    } catch (ParseException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
