package io.icelift.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Stands between a client and a test server on loopback, and drops or stalls their connections. */
public final class FaultyProxy implements AutoCloseable {
  private final int serverPort;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicInteger accepted = new AtomicInteger();
  private final AtomicLong bytesFromServer = new AtomicLong();
  private final AtomicLong dropAt = new AtomicLong(Long.MAX_VALUE);
  private final AtomicReference<String> fatalRequest = new AtomicReference<>("");
  private final Set<Socket> doomed = ConcurrentHashMap.newKeySet();
  private volatile boolean stalled;

  public FaultyProxy(Server server) {
    serverPort = server.port();
    try {
      listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    inBackground(this::accept);
  }

  /** The database's URL, through this proxy. */
  public String url(ScratchDatabase database) {
    return database.url().replace(":" + serverPort + "/", ":" + listener.getLocalPort() + "/");
  }

  /** How many connections have been made so far. */
  public int accepted() {
    return accepted.get();
  }

  /** Cuts every open connection. New ones work. */
  public void drop() {
    sockets.forEach(this::cut);
  }

  /** Once, cuts the connection that takes the server's output past this many more bytes. */
  public void dropAfter(long bytes) {
    dropAt.set(bytesFromServer.get() + bytes);
  }

  /** Once, lets a request that holds this text through, and cuts its connection at the reply. */
  public void dropReplyTo(String text) {
    fatalRequest.set(text);
  }

  /** From now on nothing gets through, while connections stay open and new ones are accepted. */
  public void stall() {
    stalled = true;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    drop();
  }

  private void accept() {
    try {
      while (true) {
        Socket client = register(listener.accept());
        Socket server = register(new Socket(InetAddress.getLoopbackAddress(), serverPort));
        accepted.incrementAndGet();
        inBackground(() -> pump(client, server, false));
        inBackground(() -> pump(server, client, true));
      }
    } catch (IOException closed) {
      drop();
    }
  }

  private Socket register(Socket socket) throws IOException {
    sockets.add(socket);
    socket.setTcpNoDelay(true);
    return socket;
  }

  private void pump(Socket from, Socket to, boolean fromServer) {
    byte[] buffer = new byte[16_384];
    try {
      for (int length; (length = from.getInputStream().read(buffer)) >= 0; ) {
        String fatal = Objects.requireNonNull(fatalRequest.get());
        if (!fromServer
            && !fatal.isEmpty()
            && new String(buffer, 0, length, ISO_8859_1).contains(fatal)) {
          fatalRequest.set("");
          doomed.add(to);
        }
        if (doomed.contains(from)) {
          return;
        }
        long limit = dropAt.get();
        if (fromServer
            && bytesFromServer.addAndGet(length) > limit
            && dropAt.compareAndSet(limit, Long.MAX_VALUE)) {
          return;
        }
        if (!stalled) {
          to.getOutputStream().write(buffer, 0, length);
        }
      }
    } catch (IOException ignored) {
      // One side has gone, and the other follows below.
    } finally {
      cut(from);
      if (!stalled) {
        cut(to);
      }
    }
  }

  private void cut(Socket socket) {
    sockets.remove(socket);
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "faulty-proxy");
    thread.setDaemon(true);
    thread.start();
  }
}
