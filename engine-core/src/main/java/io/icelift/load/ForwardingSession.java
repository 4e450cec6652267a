package io.icelift.load;

import io.icelift.IEngineSession;
import io.icelift.config.TableName;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;

/** A session that leaves all that writes nothing to a {@link Loader}. */
public abstract class ForwardingSession implements IEngineSession {
  protected abstract Loader loader();

  @Override
  public String identifier() {
    return loader().identifier();
  }

  @Override
  public List<TableName> tables(TableName pattern) {
    return loader().tables(pattern);
  }

  @Override
  public Optional<Schema> columns(TableName table) {
    return loader().columns(table);
  }

  @Override
  public MaintenanceResult preview(TableName table, Maintenance operation) {
    return loader().preview(table, operation);
  }

  @Override
  public String fill(String sql) {
    return loader().fill(sql);
  }

  @Override
  public Instant evaluateTime(String expression) {
    return loader().evaluateTime(expression);
  }

  @Override
  public void note(String remark) {
    loader().note(remark);
  }
}
