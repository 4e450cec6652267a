package io.icelift.run;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.SubTaskProcessor;
import io.icelift.Transform;
import io.icelift.config.CustomSql;
import io.icelift.error.Problem;
import io.icelift.load.LoadRules;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** The processors that the runner's tests name. */
public final class Processors {
  private Processors() {}

  /** Stands in for General, whose module comes later in the build. */
  public static class Plain implements SubTaskProcessor {
    @Override
    public boolean match(EtlSubTaskConfig config) {
      return true;
    }

    @Override
    public List<Problem> validate(EtlSubTaskConfig config) {
      return config.customSql() == null ? LoadRules.problems(config, Transform.copy()) : List.of();
    }

    @Override
    public void execute(IEngineSession session, EtlSubTaskConfig config) throws Exception {
      if (config.customSql() instanceof CustomSql.Statements script) {
        script.statements().forEach(session::execute);
      } else if (config.customSql() instanceof CustomSql.Declaration tables) {
        session.declare(tables.yaml());
      } else {
        session.load(
            config,
            config.customSql() instanceof CustomSql.Query query
                ? Transform.sql(query.sql())
                : Transform.copy());
      }
    }
  }

  public static class Colouring extends Plain {
    @Override
    public boolean match(EtlSubTaskConfig config) {
      return config.subCode().startsWith("paint");
    }

    @Override
    public Set<String> optionKeys() {
      return Set.of("colour");
    }

    @Override
    public void execute(IEngineSession session, EtlSubTaskConfig config) {
      session.execute(
          "SET "
              + config.options().others().get("colour")
              + "="
              + Thread.currentThread().getContextClassLoader().getName());
    }
  }

  public static class Sleeping extends Plain {
    @Override
    public void execute(IEngineSession session, EtlSubTaskConfig config) throws Exception {
      Thread.sleep(60_000);
    }
  }

  /** Goes on after the interrupt. */
  public static class Stubborn extends Plain {
    @Override
    public void execute(IEngineSession session, EtlSubTaskConfig config) throws Exception {
      new CompletableFuture<>().completeOnTimeout("", 15, TimeUnit.SECONDS).join();
      super.execute(session, config);
    }
  }

  public static class MissingAJar extends Plain {
    @Override
    public void execute(IEngineSession session, EtlSubTaskConfig config) {
      throw new NoClassDefFoundError("com/acme/Gone with marker-password");
    }
  }

  public static class Unbuildable extends Plain {
    public Unbuildable() {
      throw new IllegalStateException("no licence");
    }
  }
}
