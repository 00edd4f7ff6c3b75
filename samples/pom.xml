<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.pqtls</groupId>
    <artifactId>pq-tls</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>samples</artifactId>
  <description>Programs to copy, one file each. Their classes are not an API.</description>

  <properties>
    <runnable.name>samples</runnable.name>
    <runnable.main>io.github.pqtls.samples.Launcher</runnable.main>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.pqtls</groupId>
      <artifactId>pq-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.pqtls</groupId>
      <artifactId>pq-tuning</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.pqtls</groupId>
      <artifactId>pq-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>kms</artifactId>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>acm</artifactId>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>secretsmanager</artifactId>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>sts</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- For the manual's code, which ManualTest compiles. -->
    <dependency>
      <groupId>io.github.pqtls</groupId>
      <artifactId>pq-jsse</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>aws-crt-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-alpn-java-client</artifactId>
      <version>12.1.15</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Given an endpoint, a sample uses the default credential chain, which looks here first. -->
          <systemPropertyVariables>
            <aws.accessKeyId>test</aws.accessKeyId>
            <aws.secretAccessKey>test</aws.secretAccessKey>
            <http.nonProxyHosts>localhost</http.nonProxyHosts>
            <pqtls-version>${project.version}</pqtls-version>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>src/**/*.java</include>
              <include>spring-boot/src/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
