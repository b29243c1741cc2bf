package dev.sortie.link;

import java.io.IOException;
import java.io.Serializable;

/**
 * Something that one replica asks of another. Implement it by a named record, not by a lambda.
 *
 * @param <S> the object on the other replica that serves it
 * @param <T> the answer, which must be serialisable
 */
public interface Call<S, T> extends Serializable {
    T serve(S server) throws IOException;

    /** Whether a replica that is stopping must first see it finished. */
    default boolean isWork() {
        return false;
    }
}
