package io.icelift.testkit;

import java.util.UUID;

/** A kind of database server that tests run against. */
public enum Server {
  H2,
  MYSQL,
  POSTGRESQL;

  /** An empty database of the test's own. Skips the test where the server is not running. */
  public ScratchDatabase newDatabase() {
    return new ScratchDatabase(this, "t" + UUID.randomUUID().toString().replace("-", ""));
  }

  /** The database of this name, which is created if it is missing. It lasts until it is closed. */
  public ScratchDatabase keptDatabase(String name) {
    return new ScratchDatabase(this, name);
  }

  /** The server's port on 127.0.0.1. */
  public int port() {
    return Integer.parseInt(Installed.variable("ICELIFT_TEST_" + name() + "_PORT"));
  }

  String url(String database) {
    return switch (this) {
      case H2 -> "jdbc:h2:mem:" + database + ";DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE";
      case MYSQL -> "jdbc:mysql://127.0.0.1:" + port() + "/" + database;
      case POSTGRESQL -> "jdbc:postgresql://127.0.0.1:" + port() + "/" + database;
    };
  }

  String administrator() {
    return switch (this) {
      case H2 -> "sa";
      case MYSQL -> "root";
      case POSTGRESQL -> "postgres";
    };
  }
}
