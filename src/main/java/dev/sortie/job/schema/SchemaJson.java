package dev.sortie.job.schema;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** The mapper that writes domain types as their records of format 2, leaving out members that are null. */
public final class SchemaJson {
    private static final Map<Class<?>, Class<?>> STORED_TYPES = new HashMap<>();

    private final SimpleModule module = new SimpleModule();

    public static final JsonMapper MAPPER = new SchemaJson().build();

    private SchemaJson() {}

    private JsonMapper build() {
        InputSchemaV2.register(this);
        JobSchemaV2.register(this);
        TaskSchemaV2.register(this);
        return JsonMapper.builder()
                .addModule(module)
                .changeDefaultVisibility(
                        visibility -> visibility.withIsGetterVisibility(JsonAutoDetect.Visibility.NONE))
                .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
                .build();
    }

    /** The type that a domain type is written as, or the type itself if it has no mapping. */
    public static Class<?> storedTypeOf(Class<?> type) {
        return STORED_TYPES.getOrDefault(type, type);
    }

    /** Starts the mapping of a domain type to a stored type, whose components may be domain types again. */
    <D, S> Mapping<D, S> map(Class<D> domain, Class<S> stored) {
        STORED_TYPES.put(domain, stored);
        return new Mapping<>(module, domain, stored);
    }

    record Mapping<D, S>(SimpleModule module, Class<D> domain, Class<S> stored) {
        Mapping<D, S> write(Function<D, S> toStored) {
            module.addSerializer(domain, new ValueSerializer<>() {
                @Override
                public void serialize(D value, JsonGenerator generator, SerializationContext context) {
                    context.writeValue(generator, toStored.apply(value));
                }
            });
            return this;
        }

        void read(Function<S, D> toDomain) {
            module.addDeserializer(domain, new ValueDeserializer<D>() {
                @Override
                public D deserialize(JsonParser parser, DeserializationContext context) {
                    return toDomain.apply(context.readValue(parser, stored));
                }
            });
        }
    }
}
