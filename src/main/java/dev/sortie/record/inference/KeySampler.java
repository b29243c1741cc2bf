package dev.sortie.record.inference;

import dev.sortie.record.format.Dialect;
import dev.sortie.record.key.Field;
import dev.sortie.record.key.KeySpec;
import dev.sortie.record.key.KeyType;
import dev.sortie.record.key.TextType;
import dev.sortie.record.key.Value;
import dev.sortie.runtime.error.ErrorCode;
import dev.sortie.runtime.error.Problem;
import dev.sortie.runtime.error.ProblemException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Infers one key's type from the first records or, if they hold no value for it, from as many from its first value on. */
final class KeySampler {
    static final int RECORDS = 1000;

    private final KeySpec key;
    final Field field;
    final TypeInference inference;
    private long firstRecord;
    private long firstOffset;
    private boolean closed;

    KeySampler(KeySpec key, Dialect dialect) {
        boolean wholeLine = key.field().isWholeRecord() && !dialect.format().isJson() && key.type() == null;
        this.key = key;
        this.field = key.field();
        this.inference = new TypeInference(
                wholeLine ? key.withType(new TextType()) : key,
                dialect.delimiter().equals(";"));
    }

    /** For a part whose sample cannot settle the type for the parts that follow. */
    ProblemException noValue() {
        ProblemException problem = ErrorCode.AMBIGUOUS_INPUT
                .because("The first input has no value for the key " + Problem.quote(field.toString())
                        + ", so its type is not known. Give it one, such as by=" + field + ":number.")
                .forKey(key.toString());
        for (String type : List.of("number", "time", "text")) {
            problem = problem.fixedBy(
                    "by", key.withType(KeyType.named(type, null)).toString());
        }
        return problem;
    }

    /** Takes a record's value, null if it is invalid, with its number and its end. Returns whether to go on. */
    boolean count(@Nullable Value value, long record, long offset) {
        if (closed) {
            return false;
        }
        if (value != null) {
            inference.add(value);
        }
        boolean full = record + 1 - firstRecord >= RECORDS || offset - firstOffset >= InputSample.LENGTH;
        if (inference.needsValues(offset) && (full || firstRecord > 0)) {
            firstRecord = record + 1;
            firstOffset = offset;
        }
        closed = full && !inference.needsValues(offset);
        return !closed;
    }
}
