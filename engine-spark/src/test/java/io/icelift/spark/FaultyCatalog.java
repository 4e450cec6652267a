package io.icelift.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.SocketException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** A real JDBC catalog whose next commit or file a test can make fail. */
public final class FaultyCatalog extends JdbcCatalog {
  /** Receives the real commit, and may run it, throw, or both. Used once. */
  static final AtomicReference<Consumer<Runnable>> NEXT_COMMIT = new AtomicReference<>();

  /** Creating a file fails when this counts down to zero. */
  static final AtomicInteger FILES_UNTIL_FAILURE = new AtomicInteger(-1);

  /** Loading a table fails while this is above zero, and counts it down. */
  static final AtomicInteger FAILING_LOADS = new AtomicInteger();

  static void heal() {
    NEXT_COMMIT.set(null);
    FILES_UNTIL_FAILURE.set(-1);
    FAILING_LOADS.set(0);
  }

  static UncheckedIOException connectionReset() {
    return new UncheckedIOException(new SocketException("Connection reset"));
  }

  @Override
  public Table loadTable(TableIdentifier identifier) {
    if (FAILING_LOADS.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
      throw connectionReset();
    }
    return super.loadTable(identifier);
  }

  @Override
  protected TableOperations newTableOps(TableIdentifier identifier) {
    TableOperations real = super.newTableOps(identifier);
    return (TableOperations)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {TableOperations.class},
            (proxy, method, arguments) -> {
              Consumer<Runnable> fault =
                  method.getName().equals("commit") ? NEXT_COMMIT.getAndSet(null) : null;
              if (fault != null) {
                fault.accept(
                    () -> real.commit((TableMetadata) arguments[0], (TableMetadata) arguments[1]));
                return null;
              }
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  public static final class FaultyFileIO extends HadoopFileIO {
    private static final long serialVersionUID = 1L;

    @Override
    public OutputFile newOutputFile(String path) {
      if (FILES_UNTIL_FAILURE.getAndUpdate(left -> Math.max(-1, left - 1)) == 0) {
        throw new UncheckedIOException(new IOException("No space left on device"));
      }
      return super.newOutputFile(path);
    }
  }
}
