package io.icelift.trino.load;

import io.icelift.engine.Forecast;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.engine.Rehearsal;
import io.icelift.engine.Rows;
import io.icelift.engine.Sample;
import io.icelift.load.Columns;
import io.icelift.trino.load.Incoming.Kind;
import io.icelift.trino.source.Queries;
import io.icelift.trino.source.TrinoSource;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import java.util.function.UnaryOperator;

/** What a load would do, found out without writing anything. */
public final class Previews {
  private final Session session;
  private final LoadPlan plan;
  private final Queries queries;
  private final Incoming incoming;
  private final String step;

  public Previews(Session session, LoadPlan plan, Queries queries) {
    this.session = session;
    this.plan = plan;
    this.queries = queries;
    this.incoming = new Incoming(plan, queries, session.server());
    this.step = "read the rows for " + plan.target().name();
    requireComparableKey(plan, incoming);
  }

  static void requireComparableKey(LoadPlan plan, Incoming incoming) {
    if (plan.matching() instanceof Matching.ByKey upsert) {
      upsert
          .key()
          .forEach(
              name ->
                  Changes.standIn(
                      name, Columns.find(incoming.columns(), name).orElseThrow().type()));
    }
  }

  public Forecast forecast() {
    Rows rows = plan.rows();
    String staged = "(" + String.join(" UNION ALL ", incoming.readings()) + ")";

    boolean mayDelete =
        plan.target().hasRows() && (plan.clears() || plan.matching() instanceof Matching.ByKey);
    return new Forecast(
        null,
        rows.source() instanceof TrinoSource table ? count(table.view(rows.window())) : null,
        count(incoming.read(false, UnaryOperator.identity())),
        incoming.cutoff().isEmpty()
            ? 0
            : count("SELECT * FROM " + staged + " WHERE " + Kind.AGED.test()),
        false,
        plan.target().hasRows() ? count("SELECT * FROM " + Sql.name(plan.target().name())) : 0,
        mayDelete
            ? session.count(step, new Changes(plan, incoming, staged, "TRUE").withoutSuccessor())
            : 0);
  }

  public Rehearsal rehearse(int most) {
    UnaryOperator<String> cut = query -> query + " LIMIT " + most;
    String rows =
        "(%s)"
            .formatted(
                cut.apply(
                    "SELECT * FROM (%s) WHERE %s"
                        .formatted(
                            incoming.rows(
                                false,
                                Rehearsal.cutsSource(plan.rows()) ? cut : UnaryOperator.identity()),
                            Kind.ROW.test())));
    Sample sample =
        TrinoProspect.sample(session, step, "SELECT " + incoming.named() + " FROM " + rows);
    return new Rehearsal(
        new Sample(Columns.names(incoming.columns()), sample.rows()),
        new TrinoProspect(
            session, queries, plan, new Changes(plan, incoming, rows, "TRUE").asTheyAre()));
  }

  private long count(String query) {
    return session.count(step, "SELECT count(*) FROM (" + query + ")");
  }
}
