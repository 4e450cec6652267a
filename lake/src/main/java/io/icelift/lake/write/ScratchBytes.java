package io.icelift.lake.write;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs of bytes in a temporary file, which is made on first use and outlives no process. */
public final class ScratchBytes implements AutoCloseable {
  private @Nullable FileChannel file;
  private boolean closed;

  /** Stores the first bytes of an array. Gives what reads them back, as often as wanted. */
  public synchronized Supplier<byte[]> store(byte[] bytes, int length) {
    try {
      if (closed) {
        throw new ClosedChannelException();
      }
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("icelift", ".rows"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      long offset = file.position();
      ByteBuffer rest = ByteBuffer.wrap(bytes, 0, length);
      while (rest.hasRemaining()) {
        file.write(rest);
      }
      return () -> read(offset, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private byte[] read(long offset, int length) {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    try {
      while (bytes.hasRemaining()) {
        if (requireNonNull(file).read(bytes, offset + bytes.position()) < 0) {
          throw new EOFException("A temporary file was cut short");
        }
      }
      return bytes.array();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
