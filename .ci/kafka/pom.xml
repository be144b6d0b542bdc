<project xmlns="http://maven.apache.org/POM/4.0.0">
  <!-- Only a list of jars: .ci/kafka/broker runs a Kafka broker from them. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>clickgate</groupId>
  <artifactId>ci-kafka</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka_2.13</artifactId>
      <version>4.1.1</version>
    </dependency>
  </dependencies>
</project>
