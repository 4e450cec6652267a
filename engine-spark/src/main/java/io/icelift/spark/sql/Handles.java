package io.icelift.spark.sql;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Lets a catalog plugin find an object of this JVM. Spark builds plugins from configuration text,
 * which it also shows and logs, so only an id goes there and never a credential.
 */
public final class Handles<T> {
  /** The catalog option that carries the id. */
  public static final String OPTION = "icelift-handle";

  private final Map<String, T> objects = new ConcurrentHashMap<>();

  public record Handle<T>(Handles<T> owner, String id) implements AutoCloseable {
    @Override
    public void close() {
      owner.objects.remove(id);
    }
  }

  public Handle<T> register(T object) {
    String id = UUID.randomUUID().toString();
    objects.put(id, object);
    return new Handle<>(this, id);
  }

  T find(Map<String, String> options) {
    return requireNonNull(objects.get(options.get(OPTION)), "The catalog has outlived its run");
  }
}
