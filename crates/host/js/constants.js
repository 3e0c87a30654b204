const { errno, signals } = require('os').constants;

module.exports = Object.freeze({ ...errno, ...signals, ...require('internal/fs/constants') });
