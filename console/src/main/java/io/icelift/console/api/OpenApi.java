package io.icelift.console.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icelift.server.http.ErrorReplies;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.store.Codes;
import io.javalin.http.HandlerType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Describes the API from the records that it takes and gives, so that the two cannot differ. */
final class OpenApi {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private final ObjectNode document = JSON.objectNode().put("openapi", "3.1.0");
  private final ObjectNode schemas = JSON.objectNode();

  private OpenApi() {}

  static JsonNode of(List<Operation<?, ?>> operations) {
    OpenApi api = new OpenApi();
    api.document.putObject("info").put("title", "Icelift").put("version", "1");
    api.document.putArray("security").addObject().putArray("bearer");
    operations.forEach(api::add);
    api.addSchemaCall("validate", Role.VIEWER, "Compare declared tables with the lake");
    api.addSchemaCall("apply", Role.EDITOR, "Create or change declared tables");
    ObjectNode components = api.document.putObject("components");
    components
        .putObject("securitySchemes")
        .putObject("bearer")
        .put("type", "http")
        .put("scheme", "bearer");
    components.set("schemas", api.schemas);
    return api.document;
  }

  private void add(Operation<?, ?> operation) {
    ObjectNode call =
        call(
            operation.method(),
            operation.path(),
            operation.role(),
            operation.summary(),
            operation.reply());
    if (operation.mayRefuse()) {
      respond(call, "422", "Refused, for the reasons that it gives", operation.reply());
    }
    if (operation.method().equals(HandlerType.POST)) {
      body(call, "application/json").set("schema", schemaOf(operation.request()));
      return;
    }
    ArrayNode parameters = call.putArray("parameters");
    for (RecordComponent field : operation.request().getRecordComponents()) {
      parameters
          .addObject()
          .put("name", Requests.nameOf(field))
          .put("in", "query")
          .put("required", Requests.isRequired(field))
          .set("schema", schemaOf(field.getGenericType()));
    }
  }

  private void addSchemaCall(String name, Role role, String summary) {
    body(
            call(HandlerType.POST, "/v1/schema/" + name, role, summary, Object.class),
            "application/yaml")
        .set("schema", schemaOf(String.class));
  }

  private ObjectNode call(HandlerType method, String path, Role role, String summary, Type reply) {
    ObjectNode call =
        document
            .withObjectProperty("paths")
            .putObject(path)
            .putObject(Codes.fold(method.name()))
            .put("operationId", path.substring("/v1/".length()).replace('/', '_'))
            .put("summary", summary)
            .put("x-role", Codes.fold(role.name()));
    respond(call, "200", "Done", reply);
    respond(
        call,
        "default",
        "400 for bad input, 401 without a token, 403 for too low a role, 404, 409 for a conflict or a live run, 503",
        ErrorReplies.Failure.class);
    return call;
  }

  private static ObjectNode body(ObjectNode call, String mediaType) {
    return call.putObject("requestBody")
        .put("required", true)
        .putObject("content")
        .putObject(mediaType);
  }

  private void respond(ObjectNode call, String status, String description, Type type) {
    call.withObjectProperty("responses")
        .putObject(status)
        .put("description", description)
        .putObject("content")
        .putObject("application/json")
        .set("schema", schemaOf(type));
  }

  private ObjectNode schemaOf(Type type) {
    ObjectNode schema = JSON.objectNode();
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      boolean isMap = generic.getRawType().equals(Map.class);
      return schema
          .put("type", isMap ? "object" : "array")
          .set(isMap ? "additionalProperties" : "items", schemaOf(arguments[arguments.length - 1]));
    }
    if (!(type instanceof Class<?> plain)) {
      return schema;
    }
    if (plain.isRecord()) {
      return schema.put("$ref", "#/components/schemas/" + define(plain));
    }
    if (plain.isEnum()) {
      ArrayNode values = schema.put("type", "string").putArray("enum");
      Stream.of(plain.getEnumConstants())
          .forEach(value -> values.add(Codes.fold(((Enum<?>) value).name())));
      return schema;
    }
    return switch (plain.getSimpleName()) {
      case "String" -> schema.put("type", "string");
      case "Instant" -> schema.put("type", "string").put("format", "date-time");
      case "LocalDate" -> schema.put("type", "string").put("format", "date");
      case "boolean", "Boolean" -> schema.put("type", "boolean");
      case "int", "Integer", "long", "Long" -> schema.put("type", "integer").put("format", "int64");
      default -> schema;
    };
  }

  private String define(Class<?> record) {
    String name = record.getName().replaceAll(".*\\.|\\$", "");
    if (!schemas.has(name)) {
      ObjectNode schema = schemas.putObject(name).put("type", "object");
      ObjectNode properties = schema.putObject("properties");
      for (RecordComponent field : record.getRecordComponents()) {
        ObjectNode value = schemaOf(field.getGenericType());
        if (Requests.isNullable(field)) {
          properties
              .putObject(Requests.nameOf(field))
              .putArray("anyOf")
              .add(value)
              .addObject()
              .put("type", "null");
        } else {
          properties.set(Requests.nameOf(field), value);
        }
        if (Requests.isRequired(field)) {
          schema.withArrayProperty("required").add(Requests.nameOf(field));
        }
      }
    }
    return name;
  }
}
