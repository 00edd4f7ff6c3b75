<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, or importing it would also fix the user's versions of the SDK, Netty and JUnit. -->
  <groupId>io.github.pqtls</groupId>
  <artifactId>pq-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>pq-bom</name>
  <description>Gives all of the pq-tls libraries one version.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <developers>
    <developer>
      <name>The pq-tls maintainers</name>
    </developer>
  </developers>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-tuning</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-jsse</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-netty</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-boringssl</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-aws</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-boringssl</artifactId>
        <version>${project.version}</version>
        <classifier>linux-x86_64</classifier>
      </dependency>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-boringssl</artifactId>
        <version>${project.version}</version>
        <classifier>linux-aarch_64</classifier>
      </dependency>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-boringssl</artifactId>
        <version>${project.version}</version>
        <classifier>osx-x86_64</classifier>
      </dependency>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-boringssl</artifactId>
        <version>${project.version}</version>
        <classifier>osx-aarch_64</classifier>
      </dependency>
      <dependency>
        <groupId>io.github.pqtls</groupId>
        <artifactId>pq-boringssl</artifactId>
        <version>${project.version}</version>
        <classifier>windows-x86_64</classifier>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <!-- So that mvn spotless:apply finds its plugin in every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
