server:
  address: 127.0.0.1
  tomcat:
    # Each connection has its own buffers, outside sortie.memory.
    max-connections: 1000
    # Sortie-Order repeats the request's keys.
    max-http-response-header-size: 32KB

spring:
  application:
    name: sortie
  main:
    banner-mode: off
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
      exposure:
        include: health,prometheus
  endpoint:
    health:
      probes:
        enabled: true
