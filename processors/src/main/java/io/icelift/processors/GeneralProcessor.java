package io.icelift.processors;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.SubTaskProcessor;
import io.icelift.Transform;
import io.icelift.config.CustomSql;
import io.icelift.error.Problem;
import io.icelift.load.LoadRules;
import java.util.List;

/** Does what {@code custom_sql} says: copies, filters, queries, or runs statements. */
public final class GeneralProcessor implements SubTaskProcessor {
  @Override
  public boolean match(EtlSubTaskConfig config) {
    return true;
  }

  @Override
  public List<Problem> validate(EtlSubTaskConfig config) {
    return config.customSql() instanceof CustomSql.Statements
        ? List.of()
        : LoadRules.problems(config, transform(config));
  }

  @Override
  public void execute(IEngineSession session, EtlSubTaskConfig config) {
    if (config.customSql() instanceof CustomSql.Statements script) {
      script.statements().forEach(session::execute);
    } else {
      session.load(config, transform(config));
    }
  }

  private static Transform transform(EtlSubTaskConfig config) {
    if (config.customSql() instanceof CustomSql.Query query) {
      return Transform.sql(query.sql());
    }
    if (config.customSql() instanceof CustomSql.Condition condition) {
      return Transform.where(condition.sql());
    }
    return Transform.copy();
  }
}
