package io.icelift.jdbc.value;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Where the current row's cells lie in Connector/J's own buffer. Its {@code getBytes} takes the
 * connection's lock and makes a copy for every cell, a quarter of a load's time.
 */
public final class RawCells {
  private static final String RESULTS = "com.mysql.cj.jdbc.result.ResultSetImpl";
  private static final String PROTOCOL = "com.mysql.cj.protocol.a.";

  private final ResultSet results;
  private final int[] starts;
  private final int[] lengths;
  private byte[] bytes = {};

  private RawCells(ResultSet results, int width) {
    this.results = results;
    this.starts = new int[width];
    this.lengths = new int[width];
  }

  /** For a streaming result. Null for any other driver, or a version that is built otherwise. */
  public static @Nullable RawCells of(ResultSet results, int width) {
    Access access = results.getClass().getName().equals(RESULTS) ? Access.CONNECTOR_J : null;
    return access != null && access.results() == results.getClass()
        ? new RawCells(results, width)
        : null;
  }

  /** To be called after each {@link ResultSet#next}. False for a row that is held otherwise. */
  public boolean advance() throws SQLException {
    Access access = requireNonNull(Access.CONNECTOR_J);
    try {
      Object row = (Object) access.row().invokeExact(results);
      if (access.rows() != row.getClass()) {
        return false;
      }
      Object packet = (Object) access.packet().invokeExact(row);
      bytes = (byte[]) access.buffer().invokeExact(packet);
      int position = (int) access.home().invokeExact(row);
      for (int i = 0; i < starts.length; i++) {
        access.seek().invokeExact(packet, position);
        lengths[i] = (int) (long) access.readLength().invokeExact(packet);
        starts[i] = (int) access.position().invokeExact(packet);
        position = starts[i] + Math.max(0, lengths[i]);
      }
      return true;
    } catch (Error e) {
      throw e;
    } catch (Throwable e) {
      throw new SQLException(e);
    }
  }

  public byte[] bytes() {
    return bytes;
  }

  public int start(int position) {
    return starts[position];
  }

  /** Negative for NULL. */
  public int length(int position) {
    return lengths[position];
  }

  /** The driver is not on our class path. As a constant, this is compiled to plain calls. */
  private record Access(
      Class<?> results,
      Class<?> rows,
      MethodHandle row,
      MethodHandle packet,
      MethodHandle home,
      MethodHandle buffer,
      MethodHandle seek,
      MethodHandle readLength,
      MethodHandle position) {
    static final @Nullable Access CONNECTOR_J =
        find(Thread.currentThread().getContextClassLoader());

    private static @Nullable Access find(ClassLoader loader) {
      try {
        Class<?> results = loader.loadClass(RESULTS);
        Class<?> row = loader.loadClass(PROTOCOL + "result.AbstractBufferRow");
        Class<?> packet = loader.loadClass(PROTOCOL + "NativePacketPayload");
        Class<?> integers = loader.loadClass(PROTOCOL + "NativeConstants$IntegerDataType");
        MethodHandle readLength =
            MethodHandles.insertArguments(
                method(packet, "readInteger", integers),
                1,
                integers.getField("INT_LENENC").get(null));
        return new Access(
            results,
            loader.loadClass(PROTOCOL + "result.TextBufferRow"),
            getter(results.getSuperclass(), "thisRow")
                .asType(methodType(Object.class, ResultSet.class)),
            getter(row, "rowFromServer").asType(methodType(Object.class, Object.class)),
            getter(row, "homePosition").asType(methodType(int.class, Object.class)),
            method(packet, "getByteBuffer").asType(methodType(byte[].class, Object.class)),
            method(packet, "setPosition", int.class)
                .asType(methodType(void.class, Object.class, int.class)),
            readLength.asType(methodType(long.class, Object.class)),
            method(packet, "getPosition").asType(methodType(int.class, Object.class)));
      } catch (ReflectiveOperationException | RuntimeException e) {
        return null;
      }
    }

    private static MethodHandle getter(Class<?> type, String name)
        throws ReflectiveOperationException {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return MethodHandles.lookup().unreflectGetter(field);
    }

    private static MethodHandle method(Class<?> type, String name, Class<?>... parameters)
        throws ReflectiveOperationException {
      return MethodHandles.lookup().unreflect(type.getMethod(name, parameters));
    }
  }
}
