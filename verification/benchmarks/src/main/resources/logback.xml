<!-- Standard output carries the tables and the workers' replies. -->
<configuration>
  <appender name="err" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger{0}: %msg%n%ex{3}</pattern>
    </encoder>
  </appender>
  <!-- Each of its connections complains when the clear section stalls Redis on purpose. -->
  <logger name="org.redisson.client.handler.PingConnectionHandler" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="err"/>
  </root>
</configuration>
