package io.icelift.store;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.ibatis.exceptions.PersistenceException;
import org.apache.ibatis.logging.nologging.NoLoggingImpl;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.LocalCacheScope;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.session.TransactionIsolationLevel;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.apache.ibatis.type.JdbcType;

/**
 * Runs mapper calls. Work is tried again after a broken connection, a deadlock or a lost race for a
 * key, so all of it must be safe to repeat.
 */
final class Sessions {
  private static final int MOST_ATTEMPTS = 3;

  private final ConfigDatabase database;
  private final SqlSessionFactory factory;

  Sessions(ConfigDatabase database) {
    this.database = database;
    Configuration configuration =
        new Configuration(
            new Environment("config", new JdbcTransactionFactory(), database.dataSource()));
    // MyBatis would log the rows that it reads, passwords among them.
    configuration.setLogImpl(NoLoggingImpl.class);
    configuration.setVariables(database.dialect().sqlFragments());
    configuration.setMapUnderscoreToCamelCase(true);
    configuration.setArgNameBasedConstructorAutoMapping(true);
    configuration.setLocalCacheScope(LocalCacheScope.STATEMENT);
    configuration.setJdbcTypeForNull(JdbcType.NULL);
    ColumnTypes.register(configuration.getTypeHandlerRegistry());

    this.factory = new SqlSessionFactoryBuilder().build(configuration);
  }

  /** Each statement commits by itself. */
  <M, T> T call(Class<M> mapper, Function<M, T> work) {
    return attempt(
        () -> factory.openSession(true), session -> work.apply(new Mappers(session).of(mapper)));
  }

  /** Whether the insert went in; false if its key is taken. */
  <M> boolean insertIfAbsent(Class<M> mapper, Consumer<M> insert) {
    return call(
        mapper,
        statements -> {
          try {
            insert.accept(statements);
            return true;
          } catch (PersistenceException e) {
            if (SqlErrors.isDuplicateKey(e)) {
              return false;
            }
            throw e;
          }
        });
  }

  /** All queries see the database as of one moment. */
  <T> T snapshot(Function<Mappers, T> work) {
    return attempt(
        () -> factory.openSession(database.dialect().snapshotIsolation()),
        session -> work.apply(new Mappers(session)));
  }

  /** One transaction, whose queries see the latest commits. */
  <T> T transaction(Function<Mappers, T> work) {
    return attempt(
        () -> factory.openSession(TransactionIsolationLevel.READ_COMMITTED), committing(work));
  }

  /** Like {@link #transaction}, but a repeated statement takes one round trip. */
  <T> T batchedTransaction(Function<Mappers, T> work) {
    return attempt(
        () -> factory.openSession(ExecutorType.BATCH, TransactionIsolationLevel.READ_COMMITTED),
        committing(work));
  }

  /** One transaction, in which a repeated statement takes one round trip. */
  <M> void batch(Class<M> mapper, Consumer<M> work) {
    batch(mappers -> work.accept(mappers.of(mapper)));
  }

  void batch(Consumer<Mappers> work) {
    attempt(
        () -> factory.openSession(ExecutorType.BATCH),
        session -> {
          work.accept(new Mappers(session));
          session.commit();
          return true;
        });
  }

  /** The mappers of one session. Each is read on first use, as a command needs few of them. */
  record Mappers(SqlSession session) {
    <M> M of(Class<M> mapper) {
      Configuration configuration = session.getConfiguration();
      synchronized (configuration) {
        if (!configuration.hasMapper(mapper)) {
          configuration.addMapper(mapper);
        }
      }
      return session.getMapper(mapper);
    }
  }

  private static <T> Function<SqlSession, T> committing(Function<Mappers, T> work) {
    return session -> {
      T result = work.apply(new Mappers(session));
      session.commit();
      return result;
    };
  }

  private <T> T attempt(Supplier<SqlSession> opener, Function<SqlSession, T> work) {
    for (int attempt = 1; ; attempt++) {
      try (SqlSession session = opener.get()) {
        return work.apply(session);
      } catch (PersistenceException e) {
        if (attempt == MOST_ATTEMPTS
            || !(SqlErrors.isWorthRetrying(e) || SqlErrors.isDuplicateKey(e))) {
          throw failure(e);
        }
        database.discardConnections();
      }
    }
  }

  private IceliftException failure(PersistenceException e) {
    String cause = " (" + SqlErrors.describe(e) + "). ";
    return SqlErrors.isMissingTableOrColumn(e)
        ? new IceliftException(
            Fault.USAGE,
            "The config database "
                + database
                + " lacks Icelift's tables or columns"
                + cause
                + "To create them, run icelift init.",
            e)
        : new IceliftException(
            Fault.EXTERNAL,
            "The config database "
                + database
                + " failed"
                + cause
                + "Check that it is up, and that its user may read and write the t_etl_v2 tables.",
            e);
  }
}
