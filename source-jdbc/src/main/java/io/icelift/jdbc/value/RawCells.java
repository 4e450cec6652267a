package io.icelift.jdbc.value;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of the current row's cells. Connector/J's {@code getBytes} takes the connection's lock
 * for every cell, a sixth of a load's time; its row object gives the same bytes without.
 */
public final class RawCells {
  private static final ClassValue<Optional<Access>> CONNECTOR_J =
      new ClassValue<>() {
        @Override
        protected Optional<Access> computeValue(Class<?> results) {
          return accessTo(results);
        }
      };

  private final ResultSet results;
  private final Access access;
  private @Nullable Object row;

  private record Access(MethodHandle currentRow, MethodHandle bytes) {}

  private RawCells(ResultSet results, Access access) {
    this.results = results;
    this.access = access;
  }

  /** Null for any other driver, or a version that is built otherwise. */
  public static @Nullable RawCells of(ResultSet results) {
    return CONNECTOR_J
        .get(results.getClass())
        .map(access -> new RawCells(results, access))
        .orElse(null);
  }

  /** To be called after each {@link ResultSet#next}. */
  public void advance() throws SQLException {
    try {
      row = (Object) access.currentRow().invokeExact(results);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  /** Counts from zero. */
  public byte @Nullable [] get(int position) throws SQLException {
    try {
      return (byte[]) access.bytes().invokeExact(row, position);
    } catch (Throwable e) {
      throw failure(e);
    }
  }

  private static SQLException failure(Throwable cause) {
    if (cause instanceof Error error) {
      throw error;
    }
    return new SQLException(cause);
  }

  private static Optional<Access> accessTo(Class<?> results) {
    if (!results.getName().equals("com.mysql.cj.jdbc.result.ResultSetImpl")) {
      return Optional.empty();
    }
    try {
      Field row = results.getSuperclass().getDeclaredField("thisRow");
      row.setAccessible(true);
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      return Optional.of(
          new Access(
              lookup
                  .unreflectGetter(row)
                  .asType(MethodType.methodType(Object.class, ResultSet.class)),
              lookup
                  .unreflect(row.getType().getMethod("getBytes", int.class))
                  .asType(MethodType.methodType(byte[].class, Object.class, int.class))));
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      return Optional.empty();
    }
  }
}
