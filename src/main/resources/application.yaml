server:
  address: 127.0.0.1
  tomcat:
    # max-connections and threads.max follow from the memory: see Connectors.
    keep-alive-timeout: 60s
    # Connections that arrive in a burst wait here. The default of 100 would make the rest try again a second later.
    accept-count: 1000
    # The buffers of this many finished requests are cached. The default of 200 would stay on the heap after a burst.
    processor-cache: 32
    # Sortie-Order repeats the request's keys.
    max-http-response-header-size: 32KB
    # curl sends these as they are typed, as in delimiter=|.
    relaxed-query-chars: ['|', '[', ']', '{', '}', '^', '"', '<', '>', '`', '\']
  mime-mappings:
    yaml: application/yaml

spring:
  application:
    name: sortie
  # Errors are problems, which ErrorFilter and ProblemValve write.
  autoconfigure:
    exclude: org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
  main:
    banner-mode: off
  # The jar's files all have one date in every version, so Last-Modified cannot validate a cached console.
  web:
    resources:
      cache:
        use-last-modified: false
        cachecontrol:
          no-cache: true
  # Both would read a whole body into memory.
  mvc:
    formcontent:
      filter:
        enabled: false
  servlet:
    multipart:
      enabled: false

management:
  endpoints:
    web:
      discovery:
        enabled: false
      exposure:
        include: health,prometheus
  endpoint:
    health:
      probes:
        enabled: true
      group:
        readiness:
          include: readinessState,cluster
  # Tracing is off until an endpoint is given: see TracingSwitch.
  tracing:
    sampling:
      probability: 1.0
  opentelemetry:
    resource-attributes:
      service.instance.id: ${sortie.cluster.address:${random.uuid}}

logging:
  pattern:
    # The job's id in brackets, the caller and the trace, on the lines that have them. A token's claim may be any text.
    correlation: >-
      %replace([%X{job_id}] caller=%replace(%X{caller}){'[^\w.:@+-]', '?'} traceId=%X{traceId} ){'\[] |caller= |traceId= ', ''}
  level:
    # This logger would print a malformed request, with its keys and a stack trace.
    org.apache.coyote.http11.Http11Processor: warn
    # This logger would repeat a failure to start, wrapped in the names of beans.
    org.springframework.boot.web.server.servlet.context.AnnotationConfigServletWebServerApplicationContext: error
    # MicroRaft warns of elections and lost messages, which are routine. Sortie logs their outcome.
    io.microraft: error
    # Hazelcast warns of members that join and leave, which is routine too.
    com.hazelcast: error
    # A client that goes away fails a Jet job, which is not an error of the service.
    com.hazelcast.jet: "off"
