package dev.sortie.job.schema;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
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
    private final SimpleModule module = new SimpleModule();

    public static final JsonMapper MAPPER = new SchemaJson().build();

    private SchemaJson() {}

    private JsonMapper build() {
        InputSchemaV2.register(this);
        JobSchemaV2.register(this);
        return JsonMapper.builder()
                .addModule(module)
                .changeDefaultVisibility(
                        visibility -> visibility.withIsGetterVisibility(JsonAutoDetect.Visibility.NONE))
                .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
                .build();
    }

    /** Has a domain type written and read as a stored type, whose components may be domain types again. */
    <D, S> void map(Class<D> domain, Class<S> stored, Function<D, S> write, Function<S, D> read) {
        module.addSerializer(domain, new ValueSerializer<>() {
            @Override
            public void serialize(D value, JsonGenerator generator, SerializationContext context) {
                context.writeValue(generator, write.apply(value));
            }
        });
        module.addDeserializer(domain, new ValueDeserializer<D>() {
            @Override
            public D deserialize(JsonParser parser, DeserializationContext context) {
                return read.apply(context.readValue(parser, stored));
            }
        });
    }
}
