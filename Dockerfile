# The build image needs Maven and JDK 25. The runtime image needs Java 25, bash and the locale C.UTF-8.
ARG BUILD_IMAGE=maven:3.9-eclipse-temurin-25
ARG RUNTIME_IMAGE=eclipse-temurin:25-jre

FROM ${BUILD_IMAGE} AS build
WORKDIR /build
COPY pom.xml openapi.yaml ./
COPY src/main src/main
RUN mvn -B --no-transfer-progress -P'!lint' -Dmaven.test.skip package
# zstd would unpack its native library into /tmp, where it cannot be loaded if that is mounted noexec.
RUN java -Djarmode=tools -jar target/sortie.jar extract --layers --destination layers \
    && jar xf layers/dependencies/lib/zstd-jni-*.jar linux \
    && cp linux/"$(uname -m | sed s/x86_64/amd64/)"/libzstd-jni-*.so layers/dependencies/libzstd-jni.so \
    && mkdir -p volumes/data volumes/secrets volumes/stores/files

FROM ${RUNTIME_IMAGE} AS app
WORKDIR /app
COPY --from=build /build/layers/dependencies/ ./
COPY --from=build /build/layers/application/ ./

# Starts the service up to just before it opens a port, to record its classes in an ahead-of-time cache. Cached adapters
# would be machine code for this processor, which crashes on one that lacks some of its instructions.
FROM app AS training
RUN java -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:AOTCacheOutput=/app/sortie.aot \
    --enable-native-access=ALL-UNNAMED -DZstdNativePath=/app/libzstd-jni.so -Dspring.context.exit=onRefresh \
    -jar /app/sortie.jar --sortie.data-dirs=/tmp/data --sortie.memory=256MB

FROM app
COPY --from=training /app/sortie.aot ./
# A new volume takes its owner from these directories.
COPY --from=build --chown=10001:10001 /build/volumes/ /
USER 10001:10001
# Java reads file names in the locale's encoding, so other than ASCII ones need UTF-8.
ENV LC_ALL=C.UTF-8
# Each file in /secrets is a setting, such as sortie.api-keys.alice.
ENV SERVER_ADDRESS=0.0.0.0 \
    MANAGEMENT_SERVER_PORT=8081 \
    SORTIE_DATA_DIRS=/data \
    SPRING_CONFIG_IMPORT=optional:configtree:/secrets/ \
    LOGGING_STRUCTURED_FORMAT_CONSOLE=ecs
VOLUME ["/data", "/tmp"]
# The API, and the probes and metrics. The member and peer ports, 5701 and 5801, are left out so that
# `docker run -P` cannot publish them.
EXPOSE 8080 8081
# Java images need not have curl.
HEALTHCHECK --interval=5s --timeout=5s --start-period=2m CMD ["bash", "-c", \
    "exec 3<>/dev/tcp/127.0.0.1/$MANAGEMENT_SERVER_PORT && printf 'GET /actuator/health/readiness HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [ $status = 200 ]"]
ENTRYPOINT ["java", "-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTAdapterCaching", "-XX:AOTCache=/app/sortie.aot", \
    "--enable-native-access=ALL-UNNAMED", "-DZstdNativePath=/app/libzstd-jni.so", "-jar", "/app/sortie.jar"]
