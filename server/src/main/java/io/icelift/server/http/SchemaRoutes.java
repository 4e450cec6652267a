package io.icelift.server.http;

import io.icelift.config.Cells;
import io.icelift.lake.declared.TableFile;
import io.icelift.load.Columns;
import io.icelift.server.privilege.ReservedYaml;
import io.icelift.server.schema.Caller;
import io.icelift.server.schema.SchemaReply;
import io.icelift.server.schema.SchemaService;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.settings.ServerSettings.Token;
import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import io.prometheus.metrics.core.metrics.Counter;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code POST /v1/schema/validate} and {@code /v1/schema/apply}, with YAML as the body. */
final class SchemaRoutes {
  private static final Logger LOG = LoggerFactory.getLogger(SchemaRoutes.class);
  private static final long MOST_BYTES_DRAINED = 16L * TableFile.MOST_BYTES;

  /** Separates documents like any {@code ---}, and names the file that follows in messages. */
  private static final Pattern FILE_START =
      Pattern.compile("(?md)^--- # file: ([^\\r\\n]{1,1000})\\r?\\n");

  private final SchemaService service;
  private final Counter tables;

  SchemaRoutes(SchemaService service, Metrics metrics) {
    this.service = service;
    this.tables =
        Counter.builder()
            .name("icelift_schema_tables_total")
            .help("Tables in applies, by outcome")
            .labelNames("outcome")
            .withoutExemplars()
            .register(metrics.registry());
  }

  void register(RoutesConfig routes) {
    routes.post(
        "/v1/schema/validate",
        request -> send(request, service.validate(files(request))),
        Access.VIEWER);
    routes.post("/v1/schema/apply", this::apply, Access.EDITOR);
  }

  private void apply(Context request) {
    Token token = Authentication.callerOf(request);
    List<TableFile> files = files(request);
    if (!token.has(Role.ADMIN)) {
      for (TableFile file : files) {
        ReservedYaml.inTables(file.text())
            .ifPresent(
                reason -> {
                  throw new ForbiddenResponse(
                      "Only an admin may apply " + file.name() + ": " + reason + ".");
                });
      }
    }
    Caller caller = new Caller(token.name(), Cells.text(request.queryParam("note")));
    SchemaReply reply = service.apply(files, caller);
    reply.tables().forEach(table -> tables.labelValues(Columns.fold(table.outcome().name())).inc());
    LOG.info(
        "Schema apply by {}: {}", caller.name(), reply.message().lines().findFirst().orElse(""));
    send(request, reply);
  }

  private static void send(Context request, SchemaReply reply) {
    HttpStatus status =
        switch (reply.verdict()) {
          case OK -> HttpStatus.OK;
          case INVALID -> HttpStatus.BAD_REQUEST;
          case REFUSED -> HttpStatus.UNPROCESSABLE_CONTENT;
          case FAILED -> HttpStatus.SERVICE_UNAVAILABLE;
        };
    JsonReplies.send(request, status, reply);
  }

  private static List<TableFile> files(Context request) {
    if (request.isMultipart()) {
      throw new BadRequestResponse(
          "Send the YAML itself as the body, not a form: curl --data-binary @FILE.");
    }
    String text = TableFile.decode("body", body(request)).text();
    List<TableFile> files = new ArrayList<>();
    Matcher start = FILE_START.matcher(text);
    String name = "body";
    int from = 0;
    while (start.find()) {
      String before = text.substring(from, start.start());
      if (from > 0 || !before.isBlank()) {
        files.add(new TableFile(name, before));
      }
      name = start.group(1);
      from = start.end();
    }
    files.add(new TableFile(name, text.substring(from)));
    return files;
  }

  private static byte[] body(Context request) {
    String tooLarge =
        "The body is larger than "
            + (TableFile.MOST_BYTES >> 20)
            + " MiB. Send fewer files at once.";
    long announced = request.req().getContentLengthLong();
    if (announced
        > (request.header(Header.EXPECT) == null ? MOST_BYTES_DRAINED : TableFile.MOST_BYTES)) {
      throw new ContentTooLargeResponse(tooLarge);
    }
    try {
      InputStream stream = request.bodyInputStream();
      byte[] body = stream.readNBytes(TableFile.MOST_BYTES + 1);
      if (body.length > TableFile.MOST_BYTES) {
        // A client that is still sending would see a broken connection instead of the reply.
        long unused = stream.skip(MOST_BYTES_DRAINED);
        throw new ContentTooLargeResponse(tooLarge);
      }
      return body;
    } catch (IOException e) {
      throw new BadRequestResponse("The body did not arrive whole. Send it again.");
    }
  }
}
