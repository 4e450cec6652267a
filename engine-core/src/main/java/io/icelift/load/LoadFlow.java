package io.icelift.load;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.icelift.EtlSubTaskConfig;
import io.icelift.Transform;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Rows;
import io.icelift.engine.ShardedSource;
import io.icelift.lineage.Dataset;
import io.icelift.lineage.Derivation;
import io.icelift.lineage.Flow;
import io.icelift.lineage.Origin;
import io.icelift.lineage.Provenance;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The lineage of a planned load. */
final class LoadFlow {
  private LoadFlow() {}

  /** As written. A plain copy has none. */
  static Optional<String> sql(EtlSubTaskConfig config, Transform transform) {
    if (transform instanceof Transform.Condition condition) {
      return Optional.of("SELECT * FROM " + config.source() + " WHERE " + condition.sql());
    }
    return transform instanceof Transform.Query query ? Optional.of(query.sql()) : Optional.empty();
  }

  static Flow of(LoadPlan plan, EtlSubTaskConfig config) {
    Provenance read =
        plan.rows() instanceof Rows.Copy copy
            ? provenance(copy, requireNonNull(config.source()).syntax())
            : provenance((Rows.Query) plan.rows());
    Predicate<Origin> real = isShardName(plan.rows()).negate();
    Set<String> retyped =
        config.options().columnTypes().keySet().stream().map(Columns::fold).collect(toSet());
    Map<String, Set<Origin>> columns = new LinkedHashMap<>();
    for (String name : Columns.names(plan.rows().schema())) {
      Set<Origin> origins = read.columns().get(name);
      if (origins != null) {
        Derivation cast =
            retyped.contains(Columns.fold(name)) ? Derivation.TRANSFORMATION : Derivation.IDENTITY;
        Derivation how = plan.rules().masks().containsKey(name) ? Derivation.MASKED : cast;
        columns.put(
            inTarget(plan, name),
            origins.stream().filter(real).map(origin -> origin.then(how)).collect(toSet()));
      }
    }
    plan.rules().added().forEach(added -> columns.put(inTarget(plan, added.name()), Set.of()));
    return new Flow(
        Dataset.of(plan.target().name()),
        new Provenance(read.tables(), columns, read.rows().stream().filter(real).collect(toSet())));
  }

  /** The column with each row's shard is read like the others, but no shard has it. */
  private static Predicate<Origin> isShardName(Rows rows) {
    if (!(rows.source() instanceof ShardedSource sharded)) {
      return origin -> false;
    }
    Set<Dataset> shards = Set.copyOf(sharded.datasets());
    return origin ->
        origin.column().equalsIgnoreCase(sharded.column()) && shards.contains(origin.table());
  }

  private static Provenance provenance(Rows.Copy copy, SqlSyntax syntax) {
    List<Dataset> tables = copy.source().datasets();
    Map<String, Set<Origin>> columns = new LinkedHashMap<>();
    Columns.names(copy.schema())
        .forEach(name -> columns.put(name, origins(tables, name, Derivation.IDENTITY)));
    Set<Origin> rows = new HashSet<>();
    if (copy.condition() != null) {
      Set<String> named = SqlScripts.names(copy.condition(), syntax);
      Columns.names(copy.source().description().schema()).stream()
          .filter(name -> named.contains(Columns.fold(name)))
          .forEach(name -> rows.addAll(origins(tables, name, Derivation.FILTER)));
    }
    return new Provenance(Set.copyOf(tables), columns, rows);
  }

  private static Provenance provenance(Rows.Query query) {
    Provenance told = query.shape().provenance();
    Set<Dataset> tables = new HashSet<>(told.tables());
    if (query.source() != null) {
      tables.addAll(query.source().datasets());
    }
    return new Provenance(tables, told.columns(), told.rows());
  }

  private static Set<Origin> origins(List<Dataset> tables, String column, Derivation how) {
    return tables.stream().map(table -> new Origin(table, column, how)).collect(toSet());
  }

  private static String inTarget(LoadPlan plan, String column) {
    return Columns.find(plan.schemaChange().result(), column).map(it -> it.name()).orElse(column);
  }
}
