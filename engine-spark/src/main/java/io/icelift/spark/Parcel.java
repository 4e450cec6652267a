package io.icelift.spark;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * An object on its way to a task. When tasks run in this JVM only a number is serialized, and they
 * get the object itself, for as long as the sender holds the parcel.
 */
final class Parcel<T> implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final AtomicLong NUMBERS = new AtomicLong();
  private static final Map<Long, WeakReference<Parcel<?>>> IN_THIS_JVM = new ConcurrentHashMap<>();
  private static final Cleaner CLEANER = Cleaner.create();

  private final transient @Nullable T kept;
  private final @Nullable T sent;
  private final long number = NUMBERS.incrementAndGet();

  private Parcel(@Nullable T kept, @Nullable T sent) {
    this.kept = kept;
    this.sent = sent;
  }

  static <T> Parcel<T> of(T content, boolean staysInThisJvm) {
    if (!staysInThisJvm) {
      return new Parcel<>(null, content);
    }
    Parcel<T> parcel = new Parcel<>(content, null);
    long number = parcel.number;
    IN_THIS_JVM.put(number, new WeakReference<>(parcel));
    CLEANER.register(parcel, () -> IN_THIS_JVM.remove(number));
    return parcel;
  }

  @SuppressWarnings("unchecked")
  T open() {
    if (sent != null) {
      return sent;
    }
    WeakReference<Parcel<?>> original = IN_THIS_JVM.get(number);
    return (T)
        requireNonNull(
            requireNonNull(requireNonNull(original, "The job has ended").get(), "The job has ended")
                .kept);
  }
}
