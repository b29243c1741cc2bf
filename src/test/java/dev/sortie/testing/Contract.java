package dev.sortie.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.net.URLDecoder;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriTemplate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * Validates exchanges against {@code openapi.yaml}: an undescribed request must be rejected, and every response described.
 */
public final class Contract {
    public static final Path FILE = Path.of("openapi.yaml");
    public static final List<String> METHODS = List.of("GET", "POST", "PUT", "DELETE", "PATCH");

    private static final JsonNode DOCUMENT = new YAMLMapper().readTree(FILE);
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final SchemaRegistry REGISTRY =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private static final Map<JsonNode, Schema> SCHEMAS = new ConcurrentHashMap<>();

    public static final List<Operation> OPERATIONS = DOCUMENT.get("paths").propertyNames().stream()
            .flatMap(path -> METHODS.stream().map(method -> new Operation(method, path)))
            .filter(operation -> !operation.node().isMissingNode())
            .toList();

    private Contract() {}

    /** A method on a path template. */
    public record Operation(String method, String path) {
        public JsonNode node() {
            return DOCUMENT.get("paths").get(path).path(method.toLowerCase(Locale.ROOT));
        }

        /** The schemas of its parameters in the query, the path or the header, by name. */
        public Map<String, JsonNode> parameters(String place) {
            return Stream.of(DOCUMENT.get("paths").get(path), node())
                    .flatMap(owner -> owner.path("parameters").valueStream())
                    .map(Contract::resolve)
                    .filter(parameter -> parameter.get("in").asString().equals(place))
                    .collect(Collectors.toMap(each -> each.get("name").asString(), each -> each.get("schema")));
        }

        /** One name for the operation, and one for each optional parameter that matches the predicate. */
        public List<String> features(Predicate<String> test) {
            Stream<String> names = Stream.of("query", "header").flatMap(place -> parameters(place).keySet().stream());
            return Stream.concat(Stream.of(""), names.filter(test))
                    .map(name -> method + " " + path + " " + name)
                    .toList();
        }

        /** OpenAPI cannot say that a parameter spans segments, as {@code {path}} does, or is left out with its slash. */
        boolean matches(HttpRequest request) {
            String pattern = path.replace("/{path}", "(/.*)?").replaceAll("\\{\\w+}", "[^/]+");
            return method.equals(request.method().replace("HEAD", "GET"))
                    && request.uri().getRawPath().matches(pattern);
        }
    }

    /** Fails if the exchange breaks the contract. Returns the operation and parameters that a successful one used. */
    static List<String> check(HttpRequest request, Response answer) {
        Optional<Operation> found =
                OPERATIONS.stream().filter(each -> each.matches(request)).findFirst();
        if (found.isEmpty()) {
            assertThat(answer.status()).as("the undocumented %s", request).isIn(404, 405);
            checkResponse(request, answer, DOCUMENT.at("/components/responses/Problem"));
            return List.of();
        }
        Operation operation = found.get();
        JsonNode response = operation.node().get("responses").path(String.valueOf(answer.status()));
        assertThat(response.isMissingNode())
                .as(() -> request + " got the undocumented " + answer.status() + ": " + answer.text())
                .isFalse();
        checkResponse(request, answer, resolve(response));
        if (answer.status() >= 400) {
            return List.of();
        }
        Map<String, List<String>> query =
                UriComponentsBuilder.fromUri(request.uri()).build().getQueryParams();
        query.forEach((name, values) -> {
            assertThat(operation.parameters("query")).as("%s", request).containsKey(name);
            checkTexts(
                    name,
                    values.stream()
                            .map(value -> URLDecoder.decode(value, UTF_8))
                            .toList(),
                    operation.parameters("query").get(name));
        });
        new UriTemplate(operation.path().replace("{path}", "{path:.*}"))
                .match(request.uri().getPath())
                .forEach((name, value) -> checkTexts(
                        name, List.of(value), operation.parameters("path").get(name)));
        return operation.features(name ->
                query.containsKey(name) || request.headers().firstValue(name).isPresent());
    }

    private static void checkResponse(HttpRequest request, Response answer, JsonNode response) {
        response.path("headers").forEachEntry((name, reference) -> {
            JsonNode header = resolve(reference);
            if (answer.header(name) != null || header.path("required").asBoolean(false)) {
                checkTexts(name, answer.headers().allValues(name), header.get("schema"));
            }
        });
        assertThat(answer.headers().map().keySet())
                .filteredOn(name -> name.toLowerCase(Locale.ROOT).startsWith("sortie-"))
                .allMatch(
                        name -> response.path("headers").propertyNames().stream()
                                .anyMatch(name::equalsIgnoreCase),
                        "documented");
        if (!response.has("content")) {
            assertThat(answer.body()).isEmpty();
            return;
        }
        String type = String.valueOf(answer.header("Content-Type")).replaceFirst(";.*", "");
        assertThat(response.get("content").propertyNames())
                .as("types of %s", request)
                .contains(type);
        JsonNode schema = response.get("content").get(type).get("schema");
        if (type.endsWith("json")
                && !type.endsWith("ndjson")
                && !request.method().equals("HEAD")) {
            checkValue(request.toString(), answer.json(), schema);
        }
    }

    /** Checks the values of a parameter or header, read as the type that its schema has. */
    private static void checkTexts(String name, List<String> texts, JsonNode schema) {
        String type = resolve(schema).path("type").asString("string");
        if (type.equals("array")) {
            ArrayNode array = NODES.arrayNode();
            texts.forEach(array::add);
            checkValue(name, array, schema);
        } else {
            assertThat(texts).as(name).hasSize(1);
            String text = texts.getFirst();
            checkValue(
                    name,
                    type.equals("string")
                            ? NODES.stringNode(text)
                            : JsonMapper.shared().readTree(text),
                    schema);
        }
    }

    private static void checkValue(String what, JsonNode value, JsonNode schema) {
        Schema compiled = SCHEMAS.computeIfAbsent(schema, _ -> {
            ObjectNode standalone = (ObjectNode) schema.deepCopy();
            standalone.set("$defs", DOCUMENT.at("/components/schemas"));
            return REGISTRY.getSchema(standalone.toString().replace("#/components/schemas/", "#/$defs/"));
        });
        assertThat(compiled.validate(value)).as("%s: %s", what, value).isEmpty();
    }

    private static JsonNode resolve(JsonNode node) {
        return node.has("$ref")
                ? DOCUMENT.requiredAt(node.get("$ref").asString().substring(1))
                : node;
    }
}
