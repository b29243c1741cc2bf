package dev.sortie.cluster.consensus;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.sortie.cluster.peer.Endpoint;
import dev.sortie.job.schema.SchemaJson;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.json.JsonMapper;

/**
 * Pins every name in the catalog's log and in the messages between replicas, so that renaming a Java identifier cannot
 * change them unnoticed. After a compatible change, such as a new optional member, copy {@link #ACTUAL} to {@link #PINNED}.
 */
class WireFormatTest {
    private static final Path PINNED = Path.of("src/test/resources/stored/wire-format.txt");
    private static final Path ACTUAL = Path.of("target/wire-format.txt");
    private static final String DOMAIN = "dev\\.sortie\\.(runtime|record|engine|job\\.model)\\..*";
    private static final JsonMapper JSON = RaftJson.MAPPER;

    private final SortedSet<String> lines = new TreeSet<>();
    private final Set<Class<?>> visited = new HashSet<>();

    @Test
    void storedAndSentNamesAreThePinnedOnes() throws Exception {
        lines.add("log: " + describe(LogRecord.class));
        lines.add("error: " + describe(Problem.class));
        Stream.of(ErrorCode.values()).forEach(code -> lines.add("error code: " + code.name()));
        for (Endpoint<?, ?> endpoint : endpoints()) {
            lines.add(endpoint.path() + ": " + describe(endpoint.request()) + " -> " + describe(endpoint.answer()));
        }
        Files.write(ACTUAL, lines);
        assertThat(lines).containsExactlyInAnyOrderElementsOf(Files.readAllLines(PINNED));
    }

    /** Finds the endpoints by reflection, so that a new one cannot be forgotten. */
    private static List<Endpoint<?, ?>> endpoints() throws IOException, ReflectiveOperationException {
        List<Endpoint<?, ?>> endpoints = new ArrayList<>();
        String main = Endpoint.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString();
        for (Resource file : new PathMatchingResourcePatternResolver().getResources(main + "dev/sortie/**/*.class")) {
            String name = file.getURL()
                    .getPath()
                    .replaceAll(".*/(dev/sortie/.*)\\.class", "$1")
                    .replace('/', '.');
            for (Field field :
                    Class.forName(name, false, Endpoint.class.getClassLoader()).getDeclaredFields()) {
                if (field.getType() == Endpoint.class && Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    endpoints.add((Endpoint<?, ?>) field.get(null));
                }
            }
        }
        return endpoints;
    }

    private String describe(Class<?> type) {
        return describe(JSON.constructType(type));
    }

    /** Returns how a member of this type is listed, and adds lines for all types that are reachable from it. */
    private String describe(JavaType type) {
        if (type.isMapLikeType()) {
            return "{" + describe(type.getKeyType()) + ": " + describe(type.getContentType()) + "}";
        }
        if (type.isContainerType()) {
            return "[" + describe(type.getContentType()) + "]";
        }
        Class<?> stored = SchemaJson.storedTypeOf(
                JSON.deserializationConfig().mapAbstractType(type).getRawClass());
        if (stored.isEnum()) {
            return Stream.of(stored.getEnumConstants())
                    .map(JSON::writeValueAsString)
                    .sorted()
                    .collect(Collectors.joining(" | "));
        }
        assertThat(stored.getName())
                .as("a domain type needs a mapping in job.schema")
                .doesNotMatch(DOMAIN);
        if (!stored.isPrimitive() && !stored.getName().startsWith("java.") && visited.add(stored)) {
            addLines(stored);
        }
        return nameOf(stored);
    }

    /** Qualifies a subtype, since both {@code Command} and {@code Task} have a {@code Compact}. */
    private static String nameOf(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        return (outer != null && outer.isSealed() ? outer.getSimpleName() + "." : "") + type.getSimpleName();
    }

    private void addLines(Class<?> type) {
        BeanDescription bean = JSON._serializationContext().introspectBeanDescription(JSON.constructType(type));
        String name = nameOf(type);
        if (type.isInterface()) {
            JsonTypeInfo info = bean.getClassAnnotations().get(JsonTypeInfo.class);
            lines.add(name + ": one of, by " + info.use() + " as " + info.include());
            addSubtypes(name, bean.getClassAnnotations().get(JsonSubTypes.class));
            addSealedSubtypes(name, type);
            return;
        }
        for (BeanPropertyDefinition property : bean.findProperties()) {
            if (property.couldSerialize()) {
                String member = name + "." + property.getName();
                lines.add(member + ": " + describe(property.getAccessor().getType()));
                addSubtypes(member, property.getAccessor().getAnnotation(JsonSubTypes.class));
            }
        }
    }

    private void addSubtypes(String owner, JsonSubTypes subtypes) {
        if (subtypes != null) {
            for (JsonSubTypes.Type subtype : subtypes.value()) {
                lines.add(owner + " \"" + subtype.name() + "\": " + describe(subtype.value()));
            }
        }
    }

    private void addSealedSubtypes(String owner, Class<?> type) {
        if (type.isSealed()) {
            Stream.of(type.getPermittedSubclasses()).forEach(subtype -> addSealedSubtypes(owner, subtype));
        } else if (!type.isInterface()) {
            JsonTypeName name = type.getAnnotation(JsonTypeName.class);
            assertThat(name).as("the explicit name of %s", type).isNotNull();
            lines.add(owner + " \"" + name.value() + "\": " + describe(type));
        }
    }
}
